//! Writing files so that a full disk, a failure or a crash leaves the old content whole.
//!
//! The new content goes to a hidden file in the same folder, which is renamed over the old one once it is complete. The
//! file keeps its permissions, and a symbolic link stays a link to it. Another hard link keeps the old content. A pipe or
//! a device, such as `/dev/stdout`, has no content to lose and is written directly.
//!
//! ```
//! # let folder = tempfile::tempdir().expect("a folder");
//! # let path = folder.path().join("scores.txt");
//! throng::save::write(&path, b"1200\n")?;
//! # Ok::<(), throng::Error>(())
//! ```

use crate::{Error, Result};
use std::collections::BTreeSet;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

/// The longest chain of symbolic links that is followed, as on Linux.
const MOST_LINKS: usize = 40;

/// The temporary files that exist. Whoever creates, renames or removes one holds this lock meanwhile.
static TEMPORARY_FILES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

fn temporary_files() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    crate::mutex::lock(&TEMPORARY_FILES)
}

/// Creates or replaces a file atomically.
///
/// # Errors
/// [`Error::File`], also if the file is read-only. The file is then as it was.
pub fn write(path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
    let path = path.as_ref();
    let mut transaction = Transaction::new();
    // A file that replaces nothing need not wait for the disk, which would slow a long sequence of frames.
    transaction.stage(path, bytes, path.exists())?;
    transaction.commit()
}

/// Fails if [`write()`] could not write here, so that a program can find that out before long work. It changes nothing.
///
/// Returns the absolute path, without links, of the file that would be written; or `None` for a pipe or a device.
pub fn check(path: impl AsRef<Path>) -> Result<Option<PathBuf>> {
    let probe = || {
        let Some(target) = Destination::find(path.as_ref())? else { return Ok(None) };
        target.create_temporary()?;
        io::Result::Ok(Some(target.path))
    };
    probe().map_err(|error| Error::file(&path, error))
}

/// Removes the temporary files of all unfinished writes, for a program that is about to exit on a signal. It first waits
/// for a commit that is under way. Afterwards, any thread that writes a file through this module blocks for ever.
///
/// Call it from an ordinary thread, not from within a signal handler.
pub fn shut_down() {
    let files = temporary_files();
    for path in files.iter() {
        // The program is ending, and can do no more about a failure.
        let _ = fs::remove_file(path);
    }
    std::mem::forget(files);
}

/// Changes to several files, of which none is made until all the new content is on the disk. Dropping it without
/// [`Self::commit`] changes nothing.
#[derive(Debug, Default)]
pub struct Transaction {
    changes: Vec<Change>,
}

#[derive(Debug)]
enum Change {
    Replace { temporary: Temporary, target: PathBuf },
    Remove(PathBuf),
}

impl Transaction {
    /// A transaction without changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes the content that a file is to get. A pipe or a device gets it at once.
    pub fn write(&mut self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        self.stage(path.as_ref(), bytes, true)
    }

    /// Adds the removal of a file. A file that does not exist is no error.
    pub fn remove(&mut self, path: impl Into<PathBuf>) {
        self.changes.push(Change::Remove(path.into()));
    }

    /// Whether it holds no change.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// Makes the changes, each atomically, in the order in which they were given. A crash or a failure between two
    /// leaves the earlier ones made.
    pub fn commit(self) -> Result<()> {
        let mut files = temporary_files();
        self.changes.iter().try_for_each(|change| match change {
            Change::Replace { temporary, target } => {
                fs::rename(&temporary.0, target).map_err(|error| Error::file(target, error))?;
                files.remove(&temporary.0);
                Ok(())
            }
            Change::Remove(path) => match fs::remove_file(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => Err(Error::file(path, error)),
                _ => Ok(()),
            },
        })
    }

    /// Writes a file's new content to a temporary file, and adds the change that renames it.
    fn stage(&mut self, path: &Path, bytes: &[u8], wait_for_disk: bool) -> Result<()> {
        let mut stage = || {
            let Some(target) = Destination::find(path)? else {
                // Standard output may be a file that the shell has opened to append to.
                return OpenOptions::new().append(true).open(path)?.write_all(bytes);
            };
            let (mut file, temporary) = target.create_temporary()?;
            file.write_all(bytes)?;
            if wait_for_disk {
                file.sync_all()?;
            }
            self.changes.push(Change::Replace { temporary, target: target.path });
            Ok(())
        };
        stage().map_err(|error| Error::file(path, error))
    }
}

/// A file that is removed when this is dropped, unless it has been renamed.
#[derive(Debug)]
struct Temporary(PathBuf);

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut files = temporary_files();
        if files.remove(&self.0) {
            // The failure that led here is the one to report.
            let _ = fs::remove_file(&self.0);
        }
    }
}

/// Why a temporary file could not be made beside the file that is written.
#[derive(Debug, thiserror::Error)]
#[error("no file can be created in its folder: {0}")]
struct FolderRefused(#[source] io::Error);

/// A regular file that is to be created or replaced.
struct Destination {
    /// Absolute, and without links.
    path: PathBuf,
    /// The metadata of the file that is there now.
    old: Option<Metadata>,
}

impl Destination {
    /// Follows symbolic links, also to a file that does not exist yet. A pipe or a device gives `None`.
    fn find(path: &Path) -> io::Result<Option<Self>> {
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(old) if !old.is_file() => return Ok(None),
            Ok(old) => Some(old),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is the name of a folder"));
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
            let (Some(folder), Some(name)) = (folder, path.file_name()) else {
                return Err(io::Error::other("its folder does not exist"));
            };
            // These folders name open descriptors. Renaming a file over theirs would leave them on the old one.
            if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
                return Ok(None);
            }
            match fs::read_link(&path) {
                Ok(link) => path = folder.join(link),
                Err(_) => return Ok(Some(Self { path: folder.join(name), old })),
            }
        }
        Err(io::Error::other("it is reached through too many symbolic links"))
    }

    /// Creates an empty file in the same folder, with the old file's permissions.
    fn create_temporary(&self) -> io::Result<(File, Temporary)> {
        if let Some(old) = &self.old {
            if old.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            // A rename asks only for the folder's permission, and would replace another user's file.
            OpenOptions::new().write(true).open(&self.path)?;
        }
        let folder = self.path.parent().unwrap_or(&self.path);
        let (file, temporary) = {
            let mut files = temporary_files();
            let created = tempfile::Builder::new()
                .prefix(".throng-")
                .suffix(".tmp")
                .make_in(folder, |path| File::create_new(path));
            let refused = |error: io::Error| io::Error::new(error.kind(), FolderRefused(error));
            let (file, path) = created.map_err(refused)?.keep()?;
            files.insert(path.clone());
            (file, Temporary(path))
        };
        if let Some(old) = &self.old {
            // Only root can give a file away, and some file systems have no permissions. Neither should stop a save.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, None, Some(old.gid()));
                let _ = fchown(&file, Some(old.uid()), None);
            }
            let _ = file.set_permissions(old.permissions());
        }
        Ok((file, temporary))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transaction_changes_nothing_until_it_is_committed() {
        let folder = tempfile::tempdir().unwrap();
        let [kept, added, removed] = ["kept", "added", "removed"].map(|name| folder.path().join(name));
        write(&kept, b"old").unwrap();
        write(&removed, b"old").unwrap();
        let staged = || {
            let mut transaction = Transaction::new();
            transaction.write(&kept, b"new").unwrap();
            transaction.write(&added, b"new").unwrap();
            transaction.remove(&removed);
            transaction
        };
        let contents = || [&kept, &added, &removed].map(|path| fs::read_to_string(path).unwrap_or_default());
        let count = || fs::read_dir(&folder).unwrap().count();

        drop(staged());
        assert!(check(&added).unwrap().is_some());
        assert_eq!((contents(), count()), (["old", "", "old"].map(String::from), 2));
        staged().commit().unwrap();
        assert_eq!((contents(), count()), (["new", "new", ""].map(String::from), 2));
    }

    #[test]
    fn a_commit_that_fails_leaves_no_temporary_file() {
        let folder = tempfile::tempdir().unwrap();
        let [blocked, later] = ["blocked", "later"].map(|name| folder.path().join(name));
        let mut transaction = Transaction::new();
        transaction.write(&blocked, b"new").unwrap();
        transaction.write(&later, b"new").unwrap();
        fs::create_dir(&blocked).unwrap();
        assert!(transaction.commit().unwrap_err().to_string().contains("blocked"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
