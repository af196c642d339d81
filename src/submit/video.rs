//! Converting, encoding and writing a sequence of captures while later frames are drawn.

use super::Capture;
use crate::{Error, Result, profile, save};
use image::RgbaImage;
use image::codecs::png::PngEncoder;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

/// Beyond this many threads, the memory of the pictures that they hold outweighs the gain in speed.
const MOST_THREADS: usize = 16;

/// Writes a picture to a PNG file. An old file of that name [stays whole](save) until the new one is.
pub fn save_png(path: impl AsRef<Path>, picture: &RgbaImage) -> Result<()> {
    save::write(path, &png(picture)?)
}

fn png(picture: &RgbaImage) -> Result<Vec<u8>> {
    let _zone = profile::zone("encode PNG");
    let mut bytes = Vec::new();
    picture.write_with_encoder(PngEncoder::new(&mut bytes)).map_err(|error| Error::Other(error.into()))?;
    Ok(bytes)
}

/// Writes captures out in order, on threads of its own. Dropping it waits for those that it was given.
///
/// ```
/// # use throng::{Camera, Headless, Scene, Video};
/// # let (mut scene, mut headless, camera) = (Scene::new(), Headless::new([16, 16])?, Camera::new([16, 16]));
/// let mut video = Video::raw(std::io::sink());
/// for frame in 0..10 {
///     scene.clock = std::time::Duration::from_secs(frame) / 60;
///     headless.draw(&mut scene, &camera)?;
///     video.push(headless.capture()?)?;
/// }
/// video.finish()?;
/// # Ok::<(), throng::Error>(())
/// ```
pub struct Video {
    /// The encoding threads take frames in rotation. The writer collects in the same rotation, which keeps the order.
    encoders: Vec<SyncSender<Capture>>,
    writer: Option<JoinHandle<Result<()>>>,
    pushed: usize,
}

impl std::fmt::Debug for Video {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Video")
            .field("pushed", &self.pushed)
            .field("threads", &self.encoders.len())
            .finish_non_exhaustive()
    }
}

impl Video {
    /// Writes each frame as rows of RGBA bytes with straight alpha, from the top, and nothing else. That is ffmpeg's
    /// `-f rawvideo -pix_fmt rgba`.
    pub fn raw(mut out: impl Write + Send + 'static) -> Self {
        let write = move |_, bytes: &[u8]| out.write_all(bytes).and_then(|()| out.flush()).map_err(Error::Output);
        Self::new(|picture| Ok(picture.into_raw()), write)
    }

    /// Writes each frame to a PNG file, which `path` names by its count from 0, as [`save_png`] does.
    pub fn pngs(mut path: impl FnMut(u64) -> PathBuf + Send + 'static) -> Self {
        Self::new(|picture| png(&picture), move |index, bytes| save::write(path(index), bytes))
    }

    /// Writes frames in a way of your own. `encode` turns a straight-alpha picture into bytes, on several threads at
    /// once. `write` gets those in order, each with its count from 0.
    pub fn new(
        encode: impl Fn(RgbaImage) -> Result<Vec<u8>> + Clone + Send + 'static,
        mut write: impl FnMut(u64, &[u8]) -> Result<()> + Send + 'static,
    ) -> Self {
        // Two threads more than there are cores make up for those that wait for the frames in flight.
        let count = (thread::available_parallelism().map_or(1, usize::from) + 2).min(MOST_THREADS);
        let (mut encoders, mut results, mut threads) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..count {
            let (capture_sender, captures) = sync_channel::<Capture>(0);
            let (result_sender, result_receiver) = sync_channel(0);
            let pictures = captures.into_iter().map(|capture| capture.picture());
            let encode = encode.clone();
            let mut encoded = pictures.map(move |picture| picture.and_then(&encode));
            threads.push(thread::spawn(move || encoded.try_for_each(|bytes| result_sender.send(bytes).ok())));
            encoders.push(capture_sender);
            results.push(result_receiver);
        }
        let writer = thread::spawn(move || {
            let mut frames = (0..).zip(results.iter().cycle().map_while(|result| result.recv().ok()));
            let result = frames.try_for_each(|(index, bytes)| {
                let _zone = profile::zone("write frame");
                write(index, &bytes?)
            });
            drop(results);
            threads.into_iter().for_each(|thread| _ = thread.join());
            result
        });
        Self { encoders, writer: Some(writer), pushed: 0 }
    }

    /// Takes the next frame. It waits only while all its threads are busy.
    ///
    /// # Errors
    /// The error of an earlier frame, after which the video takes no more. It is [`Error::File`] for a PNG, and
    /// [`Error::Output`] for raw frames.
    pub fn push(&mut self, capture: Capture) -> Result<()> {
        let next = self.encoders.get(self.pushed % self.encoders.len().max(1));
        self.pushed += 1;
        if next.is_some_and(|encoder| encoder.send(capture).is_ok()) {
            return Ok(());
        }
        self.stop()?;
        Err(Error::Sequence("this video has failed, and takes no more frames".into()))
    }

    /// Waits until all frames are written.
    pub fn finish(mut self) -> Result<()> {
        self.stop()
    }

    fn stop(&mut self) -> Result<()> {
        self.encoders.clear();
        let panicked = |_| Err(Error::Panicked("the thread that writes a video"));
        self.writer.take().map_or(Ok(()), |writer| writer.join().unwrap_or_else(panicked))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        let _ = self.stop();
    }
}
