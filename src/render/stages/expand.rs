//! Turns the quads of a pass with meshes into *pieces*: a plain sprite's quad, or one triangle of a mesh.
//!
//! The pieces are numbered once. Whatever draws them then has one *window* of them made at a time, so the memory is
//! bounded however many meshes are in view. The CPU records as many windows as all of the pass's meshes could fill, and
//! those that are not needed dispatch nothing.

use super::cull::{self, Compaction};
use crate::abi;
use crate::gpu::{Access, InBuffer};
use crate::render::context::{DispatchSize, FrameContext};
use crate::render::kernels::Kernel;
use crate::render::piece_scratch::PieceBuffers;
use crate::render::scratch::{DeviceList, PassContext};
use crate::render::work::{PassWork, Stretch};
use std::mem::offset_of;

/// One window of a stretch.
#[derive(Clone, Copy)]
pub struct Window {
    pub stretch: Stretch,
    /// How many of the stretch's pieces come before it.
    pub skip: u32,
    /// How many pieces it has room for, which is at most the pass's `window_pieces`.
    pub take: u32,
    /// `EXPAND_` flags.
    pub flags: u32,
    /// With `EXPAND_IF_ASKED`, the dispatch by which tiles ask for it.
    pub asked: abi::Ref<abi::DispatchCommand>,
}

/// The windows of a stretch, from the back.
pub fn windows(work: &PassWork, stretch: Stretch, flags: u32) -> impl Iterator<Item = Window> + use<> {
    let take = work.window_pieces;
    let skips = (0..work.most_pieces(stretch).max(1)).step_by(take as usize);
    skips.map(move |skip| Window { stretch, skip, take, flags, asked: Default::default() })
}

/// Where the number of a window's commands lies.
pub fn command_count<'a>(pass: &PassContext<'a>) -> InBuffer<'a> {
    InBuffer { buffer: pass.pieces().window, offset: offset_of!(abi::Window, commands) as u64 }
}

fn expand_args(pass: &PassContext<'_>, flags: u32) -> abi::ExpandArgs {
    let PieceBuffers { offsets, bases, window, spans, commands, .. } = pass.pieces();
    abi::ExpandArgs {
        pass: pass.address(),
        visible: pass.length(DeviceList::Visible),
        drawn: pass.length(if pass.occluded() { DeviceList::Drawn } else { DeviceList::Visible }),
        offsets: offsets.at(0),
        bases: bases.at(0),
        window: window.at(0),
        spans: spans.at(0),
        span_length: pass.length(DeviceList::Spans),
        runs: pass.length(DeviceList::Run(0)),
        commands: commands.at(0),
        command_capacity: pass.window_commands(),
        run_count: pass.layers.run_count as u32,
        flags,
        ..Default::default()
    }
}

/// Numbers the pieces of the sprites that are to be drawn. It must follow the projection.
pub fn number(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    let args = expand_args(pass, abi::when(pass.occluded(), abi::EXPAND_CHOSEN));
    number_with(frame, pass, &abi::ExpandArgs { chosen: pass.scratch.mask.at(0), ..args });
}

/// Numbers the pieces of the meshes that a pick's search has found.
pub fn number_for_pick(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    let args = expand_args(pass, abi::EXPAND_CHOSEN | abi::EXPAND_FOR_PICK);
    number_with(frame, pass, &abi::ExpandArgs { chosen: pass.pieces().near_pick.at(0), ..args });
}

fn number_with(frame: &FrameContext<'_>, pass: &PassContext<'_>, args: &abi::ExpandArgs) {
    frame.dispatch_and_barrier(Kernel::CountPieces, args, pass.thread_per_item(DeviceList::Visible));
    frame.dispatch_and_barrier(Kernel::SumPieces, args, DispatchSize::Workgroups(1));
}

/// Makes the pieces of a window, unless the scratch memory holds them already.
pub fn expand(frame: &FrameContext<'_>, pass: &PassContext<'_>, window: Window) {
    let (stretch, run) = match window.stretch {
        Stretch::All => (abi::STRETCH_ALL, 0),
        Stretch::Run(run) => (abi::STRETCH_RUN, run as u32),
        Stretch::Gap(run) => (abi::STRETCH_GAP, run as u32),
    };
    let Window { skip, take, asked, .. } = window;
    let args = abi::ExpandArgs { stretch, run, skip, take, asked, ..expand_args(pass, window.flags) };
    // The draw of an earlier window may still be reading its pieces.
    frame.commands.barrier(Access::COMPUTE | Access::GEOMETRY | Access::SHADING, Access::COMPUTE);
    frame.dispatch_and_barrier(Kernel::FindWindow, &args, DispatchSize::Workgroups(1));
    frame.dispatch_and_barrier(Kernel::Pose, &args, pass.thread_per_item(DeviceList::WindowSprites));
    frame.dispatch_and_barrier(Kernel::Vertices, &args, pass.thread_per_item(DeviceList::Spans));
    frame.dispatch_and_barrier(Kernel::Triangles, &args, pass.thread_per_item(DeviceList::Spans));
}

/// Lists the window's pieces that may show.
pub fn list_showing(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    let PieceBuffers { mask, tallies, list, .. } = pass.pieces();
    let bits = cull::MaskLength { actual: pass.item_count(DeviceList::Pieces), most: pass.window_capacity() };
    cull::compact_mask(frame, Compaction { mask, bits, tallies, list, length: pass.length(DeviceList::ShowingPieces) });
}

/// Writes the commands that draw the window's pieces, for a draw to read.
pub fn write_commands(frame: &FrameContext<'_>, pass: &PassContext<'_>) {
    list_showing(frame, pass);
    let args = expand_args(pass, 0);
    frame.dispatch(Kernel::PieceCommands, &args, DispatchSize::Threads(args.command_capacity));
    // The pass's counts may now be complete, and the frame ends by copying them.
    frame.commands.barrier(Access::COMPUTE, Access::GEOMETRY | Access::SHADING | Access::TRANSFER);
}
