//! The viewer's frames: it steps the scene, switches to others, and reloads files as they change.

use crate::interrupt;
use crate::scene_options::amount;
use crate::source::{Purpose, Source};
use crate::watch::{Watch, spellings};
use throng::bench::{STEPS_PER_SECOND, Workload};
use throng::demos::{self, Options};
use throng::egui::{ComboBox, Grid, TextEdit, Ui};
use throng::formats::{Loader, Progress, SceneFile};
use throng::{Camera, Error, Frame, Inspector, Result, Scene, Tool, escape};

type Opened = (Workload, Option<SceneFile>);

/// What to go back to, should a new scene fail to draw.
enum Fallback {
    Scene(Box<Scene>),
    Choice(Source, Option<usize>),
}

pub struct Viewer {
    /// What the command line named, and what shows now.
    first: Source,
    source: Source,
    options: Options,
    loader: Loader,
    /// Its scene and camera are with the app.
    workload: Workload,
    /// What the next frame starts to show, and what to go back to from there.
    next: Option<(Opened, Option<Fallback>)>,
    /// For a scene that has yet to be drawn.
    fallback: Option<Fallback>,
    inspector: Inspector,
    watch: Option<Watch>,
    /// The loader's, when its files were last added to the watch.
    progress: Progress,
    steps_owed: f32,
    /// The sprite count as it is being typed.
    typed: String,
    title: String,
}

impl Viewer {
    pub fn new(source: Source, options: Options, loader: Loader, opened: Opened, hidden: bool) -> Self {
        let mut inspector = Inspector::new();
        inspector.hidden = hidden;
        inspector.tool = Tool::Pan;
        inspector.escape_closes = true;
        let mut watch = match source {
            Source::File(..) => {
                Watch::new().inspect_err(|error| log::warn!("changes will not be noticed: {error}")).ok()
            }
            Source::BuiltIn(_) => None,
        };
        if let Some(watch) = &mut watch {
            watch.add(&loader.files());
        }
        Self {
            first: source.clone(),
            progress: loader.progress(),
            source,
            options,
            loader,
            workload: Workload::new("", Scene::new(), opened.0.camera),
            next: Some((opened, None)),
            fallback: None,
            inspector,
            watch,

            steps_owed: 0.0,
            typed: String::new(),
            title: String::new(),
        }
    }

    pub fn update(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        match self.fallback.take().filter(|_| frame.failure.is_some()) {
            Some(Fallback::Scene(scene)) => *frame.scene = *scene,
            Some(Fallback::Choice(source, sprites)) => self.choose(source, sprites),
            None => {}
        }
        if let Some((opened, fallback)) = self.next.take() {
            *frame.camera = self.show(frame, opened).1;
            frame.settings.freeze_culling = false;
            self.fallback = fallback;
        }
        let mut choice = None;
        let modified = self.is_modified();
        let switches = |ui: &mut Ui| {
            ui.add_space(4.0);
            let rows = ui.add_enabled_ui(!modified, |ui| {
                switches(ui, [&self.first, &self.source], &self.options, &mut self.typed)
            });
            rows.response.on_disabled_hover_text("Save or undo the edits first");
            choice = rows.inner;
        };
        frame.ui(|frame, ui| self.inspector.show_in(frame, ui, switches))?;
        match choice {
            Some(Ok((source, sprites))) => self.choose(source, sprites),
            Some(Err(error)) => self.inspector.report(&error),
            None => self.reload(frame),
        }

        // The scene keeps real time on a fast display, and slows down rather than jumping on a slow one.
        self.steps_owed = (self.steps_owed + frame.delta * STEPS_PER_SECOND).min(1.5);
        if self.steps_owed >= 0.5 && !self.inspector.paused || self.inspector.is_stepping() {
            self.steps_owed = (self.steps_owed - 1.0).max(-0.5);
            self.workload.advance_with(frame.scene, frame.camera)?;
        }
        interrupt::set_unsaved_edits(self.is_modified());
        let title = format!("throng: {}{}", escape::line(&self.source.name()), if modified { " (edited)" } else { "" });
        if title != self.title {
            frame.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn is_modified(&self) -> bool {
        self.inspector.document().is_some_and(|text| text.is_modified())
    }

    /// Opens another scene for the next frame.
    fn choose(&mut self, source: Source, sprites: Option<usize>) {
        let options = Options { sprites, ..self.options.clone() };
        match source.open(&self.loader, &options, Purpose::Window) {
            Ok(opened) => {
                let fallback = Fallback::Choice(std::mem::replace(&mut self.source, source), self.options.sprites);
                self.options = options;
                self.next = Some((opened, Some(fallback)));
            }
            Err(error) => self.inspector.report(&error),
        }
    }

    /// Hands a scene to the app, and returns the old scene and the camera that is now home.
    fn show(&mut self, frame: &mut Frame<'_>, (mut workload, file): Opened) -> (Scene, Camera) {
        let mut home = workload.camera.denser(frame.window.scale_factor() as f32);
        home.size = frame.camera.size;
        self.inspector.start_over(home);
        let old = std::mem::replace(frame.scene, std::mem::take(&mut workload.scene));
        if let Some(mut file) = file {
            file.scene = std::mem::take(frame.scene);
            self.inspector.edit_file(frame, file, &self.loader);
        }
        self.workload = workload;
        (old, home)
    }

    fn reload(&mut self, frame: &mut Frame<'_>) {
        let (Some(watch), Source::File(path, _)) = (&mut self.watch, &self.source) else { return };
        // Edits and reloads may name further files.
        if std::mem::replace(&mut self.progress, self.loader.progress()) != self.progress {
            watch.add(&self.loader.files());
            // They have been logged.
            self.loader.take_warnings();
        }
        let mut changed = watch.changed();
        if changed.is_empty() {
            return;
        }
        if self.inspector.document().is_some() {
            for own in spellings(path) {
                changed.remove(&own);
            }
            self.inspector.reload(frame, !changed.is_empty());
        } else {
            match self.source.open(&self.loader, &self.options, Purpose::Window) {
                Ok(opened) => self.fallback = Some(Fallback::Scene(self.show(frame, opened).0.into())),
                Err(error) => self.inspector.report(&error),
            }
        }
    }
}

/// The switches for the scene and its sprite count, which return what was chosen.
fn switches(
    ui: &mut Ui,
    [first, now]: [&Source; 2],
    options: &Options,
    typed: &mut String,
) -> Option<Result<(Source, Option<usize>)>> {
    let mut choice = None;
    Grid::new("scene").num_columns(2).min_col_width(68.0).show(ui, |ui| {
        ui.label("scene");
        ComboBox::from_id_salt("scene").width(160.0).height(420.0).truncate().selected_text(now.name()).show_ui(
            ui,
            |ui| {
                let file = matches!(first, Source::File(..)).then(|| (first.clone(), "The file that was opened"));
                for (source, about) in
                    file.into_iter().chain(demos::all().map(|demo| (Source::BuiltIn(demo), demo.about)))
                {
                    if ui.selectable_label(source.name() == now.name(), source.name()).on_hover_text(about).clicked() {
                        choice = Some(Ok((source, options.sprites)));
                    }
                }
            },
        );
        ui.end_row();
        if let Source::BuiltIn(demo) = now {
            ui.label("sprites");
            let response =
                ui.add(TextEdit::singleline(typed).desired_width(152.0)).on_hover_text("Such as 2000, 500k or 10M");
            let count = options.sprites.unwrap_or(demo.sprites).to_string();
            if response.lost_focus() && *typed != count {
                choice = Some(amount(typed.trim()).map(|count| (now.clone(), Some(count))).map_err(Error::Invalid));
            } else if !response.has_focus() {
                *typed = count;
            }
        }
    });
    choice
}
