//! What the viewer does in each frame: it updates the scene, switches to others, and reloads files as they change.

use crate::interrupt;
use crate::scene_options::amount;
use crate::source::{Opened, SceneUse, Source};
use crate::watch::{FileWatcher, spellings};
use throng::bench::{STEPS_PER_SECOND, Updater};
use throng::demos::{self, Options};
use throng::egui::{ComboBox, Grid, TextEdit, Ui};
use throng::formats::{Loader, Progress};
use throng::{Camera, Error, Frame, Inspector, Result, Scene, Tool, escape};

/// A scene that can be chosen in the Frame tab.
struct Choice {
    source: Source,
    /// A built-in scene's sprite count, unless it has its default.
    sprites: Option<usize>,
}

/// What to go back to, should a new scene fail to draw.
enum Fallback {
    /// The scene from before a reload, which could not be loaded again from the changed file.
    Scene(Box<Scene>),
    /// The earlier choice, which is loaded again.
    Choice(Choice),
}

/// A scene that the next frame starts to show.
struct NextScene {
    opened: Opened,
    fallback: Option<Fallback>,
}

/// The viewer's state between frames. The app owns the scene that is shown, and lends it to each [`Viewer::update`].
pub struct Viewer {
    /// The source that the command line named.
    original: Source,
    /// The source that is shown now.
    source: Source,
    options: Options,
    loader: Loader,
    updater: Updater,
    next: Option<NextScene>,
    /// What to go back to, until the newest scene has been drawn once.
    fallback: Option<Fallback>,
    inspector: Inspector,
    watch: Option<FileWatcher>,
    /// The loader's progress when its files were last added to the watch.
    progress: Progress,
    /// How many updates the scene is behind real time.
    updates_owed: f32,
    /// The sprite count as it is being typed.
    typed_count: String,
    title: String,
}

impl Viewer {
    pub fn new(source: Source, options: Options, loader: Loader, opened: Opened, hidden: bool) -> Self {
        let mut inspector = Inspector::new();
        inspector.hidden = hidden;
        inspector.tool = Tool::Pan;
        inspector.escape_closes = true;
        let mut watch = match source {
            Source::File { .. } => {
                FileWatcher::new().inspect_err(|error| log::warn!("changes will not be noticed: {error}")).ok()
            }
            Source::BuiltIn(_) => None,
        };
        if let Some(watch) = &mut watch {
            watch.add(&loader.files());
        }
        Self {
            original: source.clone(),
            progress: loader.progress(),
            source,
            options,
            loader,
            updater: Updater::default(),
            next: Some(NextScene { opened, fallback: None }),
            fallback: None,
            inspector,
            watch,
            updates_owed: 0.0,
            typed_count: String::new(),
            title: String::new(),
        }
    }

    pub fn update(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        match self.fallback.take().filter(|_| frame.failure.is_some()) {
            Some(Fallback::Scene(scene)) => *frame.scene = *scene,
            Some(Fallback::Choice(choice)) => self.choose(choice),
            None => {}
        }
        if let Some(NextScene { opened, fallback }) = self.next.take() {
            *frame.camera = home_camera(&opened, frame);
            self.show(frame, opened);
            frame.settings.freeze_culling = false;
            frame.prepare();
            self.fallback = fallback;
        }
        let mut choice = None;
        let modified = self.is_modified();
        let switches = |ui: &mut Ui| {
            ui.add_space(4.0);
            let rows = ui.add_enabled_ui(!modified, |ui| {
                scene_switches(ui, &self.original, &self.source, &self.options, &mut self.typed_count)
            });
            rows.response.on_disabled_hover_text("Save or undo the edits original");
            choice = rows.inner;
        };
        frame.ui(|frame, ui| self.inspector.show_in(frame, ui, switches))?;
        match choice {
            Some(Ok(choice)) => self.choose(choice),
            Some(Err(error)) => self.inspector.report(&error),
            None => self.reload(frame),
        }

        // The scene keeps real time on a fast display, and slows down rather than jumping on a slow one.
        self.updates_owed = (self.updates_owed + frame.delta * STEPS_PER_SECOND).min(1.5);
        if self.updates_owed >= 0.5 && !self.inspector.paused || self.inspector.is_stepping() {
            self.updates_owed = (self.updates_owed - 1.0).max(-0.5);
            self.updater.advance(frame.scene, frame.camera)?;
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
        self.inspector.document().is_some_and(|document| document.is_modified())
    }

    /// Opens another scene for the next frame.
    fn choose(&mut self, Choice { source, sprites }: Choice) {
        let options = Options { sprites, ..self.options.clone() };
        match source.open(&self.loader, &options, SceneUse::Window) {
            Ok(opened) => {
                let earlier =
                    Choice { source: std::mem::replace(&mut self.source, source), sprites: self.options.sprites };
                self.options = options;
                self.next = Some(NextScene { opened, fallback: Some(Fallback::Choice(earlier)) });
            }
            Err(error) => self.inspector.report(&error),
        }
    }

    /// Moves a scene into the app, and returns the scene that it replaces. The camera stays.
    fn show(&mut self, frame: &mut Frame<'_>, opened: Opened) -> Scene {
        self.inspector.start_over(home_camera(&opened, frame));
        match opened {
            Opened::SceneFile(file) => {
                self.updater = Updater::default();
                self.inspector.edit_file(frame, *file, &self.loader)
            }
            Opened::Workload(workload) => {
                let (scene, updater) = workload.detach();
                self.updater = updater;
                std::mem::replace(frame.scene, scene)
            }
        }
    }

    /// Loads the scene again if its file, or any file that it names, has changed.
    fn reload(&mut self, frame: &mut Frame<'_>) {
        let (Some(watch), Source::File { path, .. }) = (&mut self.watch, &self.source) else { return };
        // Edits and reloads may name further files.
        if std::mem::replace(&mut self.progress, self.loader.progress()) != self.progress {
            watch.add(&self.loader.files());
            // The warnings have been logged, and would otherwise pile up.
            self.loader.take_warnings();
        }
        let mut changed = watch.changed();
        if changed.is_empty() {
            return;
        }
        if self.inspector.document().is_some() {
            // A change to the scene file alone may be the inspector's own save, which the inspector can tell.
            for own in spellings(path) {
                changed.remove(&own);
            }
            self.inspector.reload(frame, !changed.is_empty());
        } else {
            match self.source.open(&self.loader, &self.options, SceneUse::Window) {
                Ok(opened) => self.fallback = Some(Fallback::Scene(self.show(frame, opened).into())),
                Err(error) => self.inspector.report(&error),
            }
        }
    }
}

/// A scene's own camera, fitted to the window and its display's scale.
fn home_camera(opened: &Opened, frame: &Frame<'_>) -> Camera {
    let mut home = opened.camera().denser(frame.window.scale_factor() as f32);
    home.size = frame.camera.size;
    home
}

/// Shows the controls for the scene and its sprite count, and returns what was chosen with them.
fn scene_switches(
    ui: &mut Ui,
    original: &Source,
    current: &Source,
    options: &Options,
    typed_count: &mut String,
) -> Option<Result<Choice>> {
    let mut choice = None;
    Grid::new("scene").num_columns(2).min_col_width(68.0).show(ui, |ui| {
        ui.label("scene");
        ComboBox::from_id_salt("scene").width(160.0).height(420.0).truncate().selected_text(current.name()).show_ui(
            ui,
            |ui| {
                let file =
                    matches!(original, Source::File { .. }).then(|| (original.clone(), "The file that was opened"));
                for (source, about) in
                    file.into_iter().chain(demos::all().map(|demo| (Source::BuiltIn(demo), demo.about)))
                {
                    if ui
                        .selectable_label(source.name() == current.name(), source.name())
                        .on_hover_text(about)
                        .clicked()
                    {
                        choice = Some(Ok(Choice { source, sprites: options.sprites }));
                    }
                }
            },
        );
        ui.end_row();
        if let Source::BuiltIn(demo) = current {
            ui.label("sprites");
            let response = ui
                .add(TextEdit::singleline(typed_count).desired_width(152.0))
                .on_hover_text("Such as 2000, 500k or 10M");
            let count = options.sprites.unwrap_or(demo.sprites).to_string();
            if response.lost_focus() && *typed_count != count {
                let typed = amount(typed_count.trim()).map_err(Error::Invalid);
                choice = Some(typed.map(|count| Choice { source: current.clone(), sprites: Some(count) }));
            } else if !response.has_focus() {
                *typed_count = count;
            }
        }
    });
    choice
}
