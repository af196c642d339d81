//! Ending on Ctrl-C, SIGTERM or SIGHUP without losing edits or leaving temporary files.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// What the signal handler needs to know of the viewer.
struct InterruptState {
    /// Asks the viewer to close, while one is open.
    close_viewer: Option<Box<dyn Fn() + Send>>,
    has_unsaved_edits: bool,
    /// The signal that the viewer is closing for.
    pending: Option<i32>,
}

static STATE: Mutex<InterruptState> =
    Mutex::new(InterruptState { close_viewer: None, has_unsaved_edits: false, pending: None });

fn state() -> MutexGuard<'static, InterruptState> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts handling the signals, on a thread of their own.
pub fn listen() {
    if let Err(error) = system::listen(on_signal) {
        log::warn!("Ctrl-C will end the command without tidying up: {error}");
    }
}

fn on_signal(signal: i32) {
    let mut state = state();
    let is_first = state.pending.is_none();
    match &state.close_viewer {
        // A second signal ends a viewer that hangs, but not at the cost of edits: a closing terminal may send two.
        Some(close) if is_first || state.has_unsaved_edits => close(),
        _ => exit(signal),
    }
    state.pending.get_or_insert(signal);
}

/// Makes signals call `close` from now on, instead of ending the process.
#[cfg(feature = "viewer")]
pub fn close_viewer_with(close: impl Fn() + Send + 'static) {
    state().close_viewer = Some(Box::new(close));
}

#[cfg(feature = "viewer")]
pub fn set_unsaved_edits(has_unsaved_edits: bool) {
    state().has_unsaved_edits = has_unsaved_edits;
}

/// Ends the process if a signal has been waiting for the viewer to close.
pub fn exit_if_signalled() {
    if let Some(signal) = state().pending {
        exit(signal);
    }
}

fn exit(signal: i32) -> ! {
    throng::save::shut_down();
    system::die_of(signal)
}

#[cfg(unix)]
mod system {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;

    pub fn listen(on_signal: fn(i32)) -> std::io::Result<()> {
        // With SIGXFSZ caught, a write past `ulimit -f` fails as one to a full disk does.
        let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|&one| !is_ignored(one)))?;
        let handle = move || signals.forever().filter(|&signal| signal != SIGXFSZ).for_each(on_signal);
        std::thread::Builder::new().name("signals".into()).spawn(handle).map(drop)
    }

    /// Whether the parent has asked for the signal to be ignored, as `nohup` does.
    fn is_ignored(signal: i32) -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and without a new action the call only fills in the old one.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// A shell stops its script only if the command died of the signal itself.
    pub fn die_of(signal: i32) -> ! {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal)
    }
}

#[cfg(not(unix))]
mod system {
    /// The status of a Windows program that Ctrl-C has ended.
    const STATUS_CONTROL_C_EXIT: i32 = 0xC000_013A_u32.cast_signed();

    pub fn listen(on_signal: fn(i32)) -> Result<(), ctrlc::Error> {
        ctrlc::set_handler(move || on_signal(STATUS_CONTROL_C_EXIT))
    }

    pub fn die_of(status: i32) -> ! {
        std::process::exit(status)
    }
}
