//! The device's copies of the tables that colour grades look up.

use crate::gpu::{Buffer, Location};
use crate::render::context::FrameContext;
use crate::scene::Lattice;
use crate::{Effect, Lut, Result, abi};
use ash::vk;

struct DeviceLut {
    lut: Lut,
    points: Buffer,
}

#[derive(Default)]
pub struct DeviceLuts(Vec<DeviceLut>);

impl DeviceLuts {
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|kept| kept.points.size()).sum()
    }

    /// Uploads the tables that are new among this frame's effects, and drops those that have gone.
    pub fn prepare(&mut self, frame: &mut FrameContext<'_>, effects: &[Effect]) -> Result<()> {
        let luts = || effects.iter().filter_map(|it| if let Effect::Grade { lut, .. } = it { Some(lut) } else { None });
        let gone = self.0.extract_if(.., |kept| !luts().any(|lut| lut.is_clone_of(&kept.lut)));
        gone.for_each(|gone| frame.retire(gone));
        for lut in luts() {
            if self.find(lut).is_none() {
                let (gpu, bytes) = (frame.commands.gpu(), bytemuck::cast_slice(&lut.tables().points));
                let size = bytes.len() as u64;
                let points = Buffer::new(gpu, "a colour table", size, Location::GpuOnly)?;
                let staged = frame.belt.write(gpu, bytes)?;
                let region = vk::BufferCopy { src_offset: staged.offset, dst_offset: 0, size };
                frame.commands.copy(staged.buffer, &points, &[region]);
                self.0.push(DeviceLut { lut: lut.clone(), points });
            }
        }
        Ok(())
    }

    fn find(&self, lut: &Lut) -> Option<&DeviceLut> {
        self.0.iter().find(|kept| kept.lut.is_clone_of(lut))
    }

    /// The arguments of `grade.frag` that describe a table. `None` if it has not been prepared.
    pub fn args(&self, lut: &Lut) -> Option<abi::GradeArgs> {
        let (curves, cube) = (lut.tables().curves, lut.tables().cube);
        let scale = |Lattice { size, low, high }| ((size as f32 - 1.0) / (high - low)).extend(0.0).into();
        Some(abi::GradeArgs {
            curve_low: curves.low.extend(0.0).into(),
            curve_scale: scale(curves),
            cube_low: cube.low.extend(0.0).into(),
            cube_scale: scale(cube),
            points: self.find(lut)?.points.at(0),
            curve_size: curves.size,
            cube_size: cube.size,
            ..Default::default()
        })
    }
}
