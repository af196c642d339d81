//! Ending an app from another thread.

use std::sync::{Arc, Mutex, MutexGuard};
use winit::event_loop::EventLoopProxy;

/// Ends [`App::run`](crate::App::run) from any thread, such as one that handles Ctrl-C. It works while the window is
/// minimised too. The callback is not called again, so it cannot keep the window open.
#[derive(Clone, Debug, Default)]
pub struct Closer(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    /// Whether [`Closer::close`] has been called.
    asked: bool,
    /// Wakes the event loop, once there is one.
    proxy: Option<EventLoopProxy<()>>,
}

impl State {
    /// Wakes the event loop to close the window, once closing has been asked for and the loop exists.
    fn deliver(&self) {
        if let Some(proxy) = self.proxy.as_ref().filter(|_| self.asked) {
            // This fails only when the loop has ended already.
            let _ = proxy.send_event(());
        }
    }
}

impl Closer {
    /// Closes the window after the frame that is under way, or as soon as it opens.
    pub fn close(&self) {
        let mut state = self.state();
        state.asked = true;
        state.deliver();
    }

    pub(super) fn connect(&self, proxy: EventLoopProxy<()>) {
        let mut state = self.state();
        state.proxy = Some(proxy);
        state.deliver();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        crate::mutex::lock(&self.0)
    }
}
