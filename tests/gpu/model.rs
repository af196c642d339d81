//! A scene as plain lists: what the renderer's results are checked against.

use throng::{Atlas, Color, Filter, Group, ImageId, Order, RgbaImage, Scene, Sprite};

/// An image with straight alpha.
#[derive(Clone)]
pub struct Art {
    pub picture: RgbaImage,
    pub filter: Filter,
    /// Whether it sits inside a larger, magenta texture.
    pub framed: bool,
}

impl Art {
    pub fn add_to(&self, scene: &mut Scene) -> ImageId {
        let (width, height) = self.picture.dimensions();
        let atlas = if self.framed {
            let mut page = crate::rig::painted(width + 5, height + 4, |_, _| Color::rgb(255, 0, 255));
            image::imageops::replace(&mut page, &self.picture, 3, 1);
            Atlas::from_picture(page).unwrap().region("art", [3, 1, width, height])
        } else {
            Atlas::from_picture(self.picture.clone())
        };
        scene.add_image(atlas.unwrap().filter(self.filter)).unwrap()
    }
}

#[derive(Clone, Default)]
pub struct Model {
    pub art: Vec<(ImageId, Art)>,
    /// Groups and their sprites, both in creation order.
    pub groups: Vec<(Group, Vec<Sprite>)>,
}

impl Model {
    /// A model with no groups, and a black scene that has the same art.
    pub fn new(art: impl IntoIterator<Item = Art>) -> (Self, Scene) {
        let mut scene = Scene::new();
        scene.background = Color::BLACK;
        (Self { art: art.into_iter().map(|art| (art.add_to(&mut scene), art)).collect(), groups: Vec::new() }, scene)
    }

    pub fn index_of(&self, image: ImageId) -> usize {
        self.art.iter().position(|(id, _)| *id == image).unwrap()
    }

    /// Builds the scene from nothing.
    pub fn build(&self) -> Scene {
        let (fresh, mut scene) = Self::new(self.art.iter().map(|(_, art)| art.clone()));
        for (group, sprites) in &self.groups {
            let group = scene.add_group(*group);
            let copy = |&sprite: &Sprite| {
                let mut copy = sprite;
                copy.image = fresh.art[self.index_of(sprite.image)].0;
                copy
            };
            scene.add_batch(group, sprites.iter().map(copy)).unwrap();
        }
        scene
    }

    /// What is drawn, back to front.
    pub fn painters_order(&self) -> Vec<(Group, Sprite)> {
        let mut groups: Vec<_> = self.groups.iter().filter(|(group, _)| group.visible).collect();
        groups.sort_by_key(|(group, _)| group.layer);
        let sorted = |(group, sprites): &(Group, Vec<Sprite>)| {
            let mut sprites: Vec<_> =
                sprites.iter().filter(|sprite| !sprite.hidden).map(|&sprite| (*group, sprite)).collect();
            sprites.sort_by(|a, b| key(group.order, &a.1).partial_cmp(&key(group.order, &b.1)).unwrap());
            sprites
        };
        groups.into_iter().flat_map(sorted).collect()
    }
}

pub fn key(order: Order, sprite: &Sprite) -> f32 {
    match order {
        Order::Creation => 0.0,
        Order::Depth => sprite.depth,
        Order::Y => sprite.position.y + sprite.depth,
        Order::Iso => sprite.position.x + sprite.position.y + sprite.depth,
    }
}
