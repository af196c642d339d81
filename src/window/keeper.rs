//! Keeps any window alive from any thread, so that a renderer is `Send` even when its window is not.

use std::any::Any;
use std::mem::ManuallyDrop;
use std::thread::{self, ThreadId};

/// Returns a value that owns the window, and releases it where that is known to be safe.
pub fn keep(window: Box<dyn Any>) -> Box<dyn Send> {
    #[cfg(feature = "window")]
    let window = match window.downcast::<std::sync::Arc<winit::window::Window>>() {
        Ok(sendable) => return sendable,
        Err(other) => other,
    };
    Box::new(ThreadBound { window: ManuallyDrop::new(window), home: thread::current().id() })
}

/// A window that only the thread `home` may drop. Any other thread leaks it.
struct ThreadBound {
    window: ManuallyDrop<Box<dyn Any>>,
    home: ThreadId,
}

// SAFETY: nothing reaches the window but `drop`, and that only on the thread which the window came from.
unsafe impl Send for ThreadBound {}

impl Drop for ThreadBound {
    fn drop(&mut self) {
        if thread::current().id() == self.home {
            // SAFETY: the window is not used again.
            unsafe { ManuallyDrop::drop(&mut self.window) }
        } else {
            log::warn!("a window stays open, because its renderer was not dropped on the thread that made it");
        }
    }
}

#[test]
fn a_window_that_is_not_send_is_released_only_on_its_own_thread() {
    let window = std::rc::Rc::new(());
    let [returned, dropped_elsewhere] = [(); 2].map(|()| keep(Box::new(window.clone())));
    let returned = thread::spawn(move || {
        drop(dropped_elsewhere);
        returned
    });
    drop(returned.join());
    assert_eq!(std::rc::Rc::strong_count(&window), 2);
}
