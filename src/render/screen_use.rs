//! Foresees what a frame will do with a screen that cannot be copied to and from, so that its caller can draw by way of
//! another image where that is needed.

use super::Renderer;
use super::mirror::outlook::Outlook;
use super::mirror::{SceneLink, plans};
use super::plan::Screen;
use crate::{Camera, Raster, Result, abi};

/// What a frame's passes do with the screen.
#[derive(Clone, Copy, Default)]
pub struct ScreenUse {
    /// The frame fails unless it can copy.
    pub needs_copies: bool,
    /// Without copies, it would lose faint layers or its choice of rasteriser.
    pub prefers_copies: bool,
    /// It would look different if it were drawn into a clear image, which was then laid over the screen.
    pub needs_contents: bool,
}

impl Renderer {
    pub(super) fn foresee_screen_use(
        &self,
        scene: &mut SceneLink<'_>,
        camera: &Camera,
        screen: Screen,
    ) -> Result<ScreenUse> {
        let mut plans = Vec::new();
        let request = plans::FrameRequest {
            gpu: &self.gpu,
            camera,
            frozen: None,
            screen: Screen { copyable: true, ..screen },
            settings: &self.settings,
            chosen: Raster::Indirect,
            foresees: false,
        };
        plans::make(&mut plans, &mut Vec::new(), scene, &request)?;
        plans.retain(|plan| plan.draws_to_screen());
        let outlook = Outlook::of(&self.gpu, scene, &plans)?;
        let mut all = ScreenUse::default();
        for (plan, pass) in plans.iter().zip(&outlook.passes) {
            let has = |features| pass.now.features & features != 0;
            let effects_read = plan.clear.is_none() && !plan.effects.is_empty();
            let modulates_contents = plan.clear.is_none() && has(abi::FEATURE_MODULATES);
            let clears_thinly = plan.clear.is_some_and(|color| color.premultiplied()[3] < 1.0);
            all.needs_copies |= plan.tiled || plan.camera.resolution.is_some() || effects_read;
            all.prefers_copies |= plan.is_auto || modulates_contents && has(abi::FEATURES_FAINT);
            all.needs_contents |= effects_read || modulates_contents || clears_thinly || plan.channels != [true; 4];
        }
        Ok(all)
    }
}
