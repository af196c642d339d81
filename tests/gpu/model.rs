//! A scene as plain lists: what the renderer's results are checked against.

use throng::{
    Atlas, Color, Filter, Group, ImageId, Lighting, Material, MaterialId, Mesh, MeshId, Order, RgbaImage, Scene, Sprite,
};

/// An image with straight alpha.
#[derive(Clone)]
pub struct Art {
    pub picture: RgbaImage,
    pub filter: Filter,
    /// Whether it sits inside a larger, magenta texture.
    pub framed: bool,
    pub mipmaps: bool,
    pub packed: bool,
}

impl Art {
    pub fn new(picture: RgbaImage, filter: Filter, framed: bool) -> Self {
        Self { picture, filter, framed, mipmaps: false, packed: false }
    }

    /// Its nine-slice borders.
    pub fn slices(&self) -> [u16; 4] {
        let (width, height) = self.picture.dimensions();
        [width / 4, height / 3, width / 3, height / 5].map(|border| border as u16)
    }

    pub fn atlas(&self) -> Atlas {
        let (width, height) = self.picture.dimensions();
        let atlas = if self.framed {
            let mut page = crate::rig::painted(width + 5, height + 4, |_, _| Color::rgb(255, 0, 255));
            image::imageops::replace(&mut page, &self.picture, 3, 1);
            Atlas::from_picture(page).unwrap().region("art", [3, 1, width, height])
        } else {
            Atlas::from_picture(self.picture.clone())
        };
        let atlas =
            atlas.unwrap().filter(self.filter).slices(if self.framed { "art" } else { "" }, self.slices()).unwrap();
        if self.mipmaps { atlas.mipmaps() } else { atlas }
    }

    pub fn add_to(&self, scene: &mut Scene) -> ImageId {
        if self.packed { scene.pack_image(self.atlas()) } else { scene.add_image(self.atlas()) }.unwrap()
    }
}

#[derive(Clone, Default)]
pub struct Model {
    pub art: Vec<(ImageId, Art)>,
    /// Whether random sprites and groups get the features that plain scenes lack.
    pub rich: bool,
    pub materials: Vec<(MaterialId, Material)>,
    /// Random sprites get meshes only if there are some here.
    pub meshes: Vec<(MeshId, Mesh)>,
    /// Some random sprites are lights if there is any.
    pub lighting: Option<Lighting>,
    /// Groups and their sprites, both in creation order.
    pub groups: Vec<(Group, Vec<Sprite>)>,
}

impl Model {
    /// A model with no groups, and a black scene that has the same art.
    pub fn new(art: impl IntoIterator<Item = Art>) -> (Self, Scene) {
        let mut scene = Scene::new();
        scene.background = Color::BLACK;
        (Self { art: art.into_iter().map(|art| (art.add_to(&mut scene), art)).collect(), ..Self::default() }, scene)
    }

    pub fn add_materials(&mut self, scene: &mut Scene, materials: impl IntoIterator<Item = Material>) {
        self.materials
            .extend(materials.into_iter().map(|material| (scene.add_material(material.clone()).unwrap(), material)));
    }

    pub fn add_meshes(&mut self, scene: &mut Scene, meshes: impl IntoIterator<Item = Mesh>) {
        self.meshes.extend(meshes.into_iter().map(|mesh| (scene.add_mesh(&mesh).unwrap(), mesh)));
    }

    /// The index in `meshes` of a sprite's mesh.
    pub fn mesh_index(&self, sprite: &Sprite) -> Option<usize> {
        self.meshes.iter().position(|(id, _)| Some(*id) == sprite.mesh)
    }

    pub fn index_of(&self, image: ImageId) -> usize {
        self.art.iter().position(|(id, _)| *id == image).unwrap()
    }

    /// Builds the scene from nothing.
    pub fn build(&self) -> Scene {
        let (mut fresh, mut scene) = Self::new(self.art.iter().map(|(_, art)| art.clone()));
        fresh.add_materials(&mut scene, self.materials.iter().map(|(_, material)| material.clone()));
        fresh.add_meshes(&mut scene, self.meshes.iter().map(|(_, mesh)| mesh.clone()));
        scene.lighting = self.lighting.clone();
        for (group, sprites) in &self.groups {
            let group = scene.add_group(*group);
            let copy = |&sprite: &Sprite| {
                let mut copy = sprite;
                copy.image = fresh.art[self.index_of(sprite.image)].0;
                copy.material = self
                    .materials
                    .iter()
                    .position(|(id, _)| Some(*id) == sprite.material)
                    .map(|index| fresh.materials[index].0);
                copy.mesh = self.mesh_index(&sprite).map(|index| fresh.meshes[index].0);
                copy
            };
            scene.add_batch(group, sprites.iter().map(copy)).unwrap();
        }
        scene
    }

    /// What is drawn, back to front, under a camera whose y runs this way.
    pub fn painters_order(&self, y_up: bool) -> Vec<(Group, Sprite)> {
        let mut groups: Vec<_> = self.groups.iter().filter(|(group, _)| group.visible).collect();
        groups.sort_by_key(|(group, _)| group.layer);
        let sorted = |(group, sprites): &(Group, Vec<Sprite>)| {
            let mut sprites: Vec<_> =
                sprites.iter().filter(|sprite| !sprite.hidden).map(|&sprite| (*group, sprite)).collect();
            let sign = if y_up && group.screen.is_none() { -1.0 } else { 1.0 };
            let key = |sprite: &Sprite| key(group.order, &sprite.at([sprite.position.x, sprite.position.y * sign]));
            sprites.sort_by(|a, b| key(&a.1).partial_cmp(&key(&b.1)).unwrap());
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
        Order::View | Order::Distance => unreachable!("these depend on the camera"),
    }
}
