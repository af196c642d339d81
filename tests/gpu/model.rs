//! A scene as plain lists: what the renderer's results are checked against.

use throng::{
    Atlas, Color, Filter, Group, GroupId, ImageId, Lighting, Material, MaterialId, Mesh, MeshId, Order, RgbaImage,
    Scene, Skeleton, SkeletonInfo, Sprite,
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
    /// Whether its picture is also its normal map, and its emission map.
    pub has_maps: bool,
}

impl Art {
    pub fn new(picture: RgbaImage, filter: Filter, framed: bool) -> Self {
        Self { picture, filter, framed, mipmaps: false, packed: false, has_maps: false }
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
        let image = if self.packed { scene.pack_image(self.atlas()) } else { scene.add_image(self.atlas()) }.unwrap();
        if self.has_maps {
            let atlas = scene.atlas_of(image).unwrap();
            scene.set_normal_map(atlas, self.atlas()).unwrap();
            scene.set_emission_map(atlas, self.atlas()).unwrap();
        }
        image
    }
}

#[derive(Clone, Default)]
pub struct Model {
    pub art: Vec<(ImageId, Art)>,
    /// Whether random sprites and groups get the features that plain scenes lack.
    pub rich: bool,
    /// Whether they also get masks, fades and shadows, and batches grow and shrink.
    pub full: bool,
    pub materials: Vec<(MaterialId, Material)>,
    /// Random sprites get meshes only if there are some here.
    pub meshes: Vec<(MeshId, Mesh)>,
    /// Some random sprites are its figures. It shows the first two of `art`.
    pub skeleton: Option<(SkeletonInfo, Skeleton)>,
    /// Some random sprites are lights if there is any.
    pub lighting: Option<Lighting>,
    /// Groups and their sprites, both in creation order.
    pub groups: Vec<(Group, Vec<Sprite>)>,
    /// The handles by which `groups` name each other as masks, in the same order.
    pub group_ids: Vec<GroupId>,
}

impl Model {
    /// A model with no groups, and a black scene that has the same art.
    pub fn new(art: impl IntoIterator<Item = Art>) -> (Self, Scene) {
        let mut scene = Scene::new();
        scene.background = Color::BLACK;
        (Self::on(&mut scene, art), scene)
    }

    /// A model with no groups, whose art is added to a scene.
    pub fn on(scene: &mut Scene, art: impl IntoIterator<Item = Art>) -> Self {
        Self { art: art.into_iter().map(|art| (art.add_to(scene), art)).collect(), ..Self::default() }
    }

    /// Takes its art, materials, meshes and skeleton out of a scene.
    pub fn remove_from(&self, scene: &mut Scene) {
        self.skeleton.iter().for_each(|(info, _)| scene.remove_skeleton(info.id).unwrap());
        self.meshes.iter().for_each(|&(mesh, _)| scene.remove_mesh(mesh).unwrap());
        self.materials.iter().for_each(|&(material, _)| _ = scene.remove_material(material).unwrap());
        self.art.iter().for_each(|&(image, _)| _ = scene.remove_atlas(scene.atlas_of(image).unwrap()).unwrap());
    }

    pub fn add_materials(&mut self, scene: &mut Scene, materials: impl IntoIterator<Item = Material>) {
        self.materials
            .extend(materials.into_iter().map(|material| (scene.add_material(material.clone()).unwrap(), material)));
    }

    pub fn add_meshes(&mut self, scene: &mut Scene, meshes: impl IntoIterator<Item = Mesh>) {
        self.meshes.extend(meshes.into_iter().map(|mesh| (scene.add_mesh(&mesh).unwrap(), mesh)));
    }

    pub fn add_skeleton(&mut self, scene: &mut Scene, skeleton: Skeleton) {
        let id = scene.add_skeleton(&skeleton, &[self.art[0].0, self.art[1].0]).unwrap();
        self.skeleton = Some((scene.skeleton(id).unwrap().clone(), skeleton));
    }

    /// A figure in each of the skeleton's skins.
    pub fn figures(&self) -> Vec<Sprite> {
        self.skeleton.iter().flat_map(|(info, _)| &info.skins).map(|skin| Sprite::figure(skin.id)).collect()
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
        self.build_with_art().1
    }

    /// Builds the scene from nothing, and gives a model with its handles and no groups.
    pub fn build_with_art(&self) -> (Self, Scene) {
        let (mut fresh, mut scene) = Self::new(self.art.iter().map(|(_, art)| art.clone()));
        fresh.add_materials(&mut scene, self.materials.iter().map(|(_, material)| material.clone()));
        fresh.add_meshes(&mut scene, self.meshes.iter().map(|(_, mesh)| mesh.clone()));
        scene.lighting = self.lighting.clone();
        if let Some((_, skeleton)) = &self.skeleton {
            fresh.add_skeleton(&mut scene, skeleton.clone());
        }
        let (own_figures, fresh_figures) = (self.figures(), fresh.figures());
        let groups = Vec::from_iter(self.groups.iter().map(|(group, _)| scene.add_group(*group)));
        for (&group, (settings, sprites)) in groups.iter().zip(&self.groups) {
            let mask = self.group_ids.iter().position(|&id| Some(id) == settings.mask);
            scene.edit_group(group).unwrap().mask = mask.map(|index| groups[index]);
            let copy = |&sprite: &Sprite| {
                let mut copy = sprite;
                copy.image = fresh.art[self.index_of(sprite.image)].0;
                copy.material = self
                    .materials
                    .iter()
                    .position(|(id, _)| Some(*id) == sprite.material)
                    .map(|index| fresh.materials[index].0);
                copy.mesh = match own_figures.iter().position(|figure| figure.mesh == sprite.mesh) {
                    Some(skin) => fresh_figures[skin].mesh,
                    None => self.mesh_index(&sprite).map(|index| fresh.meshes[index].0),
                };
                copy
            };
            scene.add_batch(group, sprites.iter().map(copy)).unwrap();
        }
        (fresh, scene)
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
