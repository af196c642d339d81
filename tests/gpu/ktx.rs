//! KTX2 files that are converted as they are read.

use crate::damage::assert_survives_damage;
use crate::errors::assert_refused;
use crate::files::Folder;
use crate::textures::ktx2;
use throng::{Atlas, RgbaImage, Scene};

/// The finest level, premultiplied.
fn texels(file: &[u8]) -> RgbaImage {
    let mut scene = Scene::new();
    let image = scene.add_image(Atlas::decode(file).unwrap()).unwrap();
    scene.image_texels(image).unwrap()
}

/// Adds one key with its value to a file that has none.
fn with_key(mut file: Vec<u8>, key: &str, value: &str) -> Vec<u8> {
    let entry = format!("{key}\0{value}\0");
    let padded = 4 + entry.len().next_multiple_of(4);
    let start = file.len();
    file[56..64].copy_from_slice(bytemuck::cast_slice(&[start as u32, padded as u32]));
    file.extend((entry.len() as u32).to_le_bytes().into_iter().chain(entry.bytes()));
    file.resize(start + padded + 1, 0);
    file
}

#[test]
fn plain_formats_swizzles_and_orientations_become_upright_rgba() {
    let column = |format, bytes: &[u8]| ktx2(format, [1, 2], 0, &[bytes.to_vec()]);
    let grey_and_alpha = column(16, &[255, 51, 9, 255]);
    let green_bc1 = ktx2(131, [1, 2], 0, &[[0x07e0_u16, 0x07e0, 0, 0].map(u16::to_le_bytes).concat()]);
    for (file, wanted) in [
        (column(9, &[1, 2]), [1, 0, 0, 255, 2, 0, 0, 255]),
        (column(16, &[1, 2, 3, 4]), [1, 2, 0, 255, 3, 4, 0, 255]),
        (column(29, &[1, 2, 3, 4, 5, 6]), [1, 2, 3, 255, 4, 5, 6, 255]),
        (column(44, &[1, 2, 3, 255, 4, 5, 6, 255]), [3, 2, 1, 255, 6, 5, 4, 255]),
        (column(70, &[255, 255, 0, 128]), [255, 0, 0, 255, 128, 0, 0, 255]),
        (with_key(grey_and_alpha, "KTXswizzle", "rrrg"), [51, 51, 51, 51, 9, 9, 9, 255]),
        (with_key(column(9, &[1, 2]), "KTXorientation", "ru"), [2, 0, 0, 255, 1, 0, 0, 255]),
        (with_key(green_bc1, "KTXswizzle", "g001"), [255, 0, 0, 255, 255, 0, 0, 255]),
    ] {
        assert_eq!(*texels(&file), wanted);
    }
    assert_refused(Atlas::decode(&with_key(column(9, &[1, 2]), "KTXswizzle", "rgbx")), &["KTXswizzle is \"rgbx\""]);
    assert_refused(Atlas::decode(&with_key(column(9, &[1, 2]), "KTXorientation", "up")), &["KTXorientation"]);
}

#[test]
fn basis_files_are_transcoded_and_damaged_ones_are_refused() {
    for (name, tolerance) in [("etc1s", 12), ("uastc", 1)] {
        let file = std::fs::read(format!("tests/textures/{name}.ktx2")).unwrap();
        let picture = texels(&file);
        assert_eq!(picture.dimensions(), (11, 7));
        for (x, y, texel) in picture.enumerate_pixels() {
            let (color, alpha) = if y < 4 { (200, 255) } else { (100, 128) };
            let mut wanted = [0, 0, 0, alpha];
            wanted[x as usize / 4] = color;
            assert!((0..4).all(|i| texel[i].abs_diff(wanted[i]) <= tolerance), "{name}: {texel:?} at {x}, {y}");
        }
        // The header's bytes before these are its size, which a change would make slow to decode.
        for index in 28..file.len() {
            assert!(Atlas::decode(&file[..index]).is_err(), "{name} is read when cut to {index} bytes");
            let mut damaged = file.clone();
            damaged[index] ^= 0xff;
            match Atlas::decode(&damaged) {
                Ok(atlas) => assert_eq!(atlas.images().next().unwrap().size, [11, 7]),
                Err(error) => assert!(!error.to_string().contains("panicked"), "{name}, byte {index}"),
            }
        }
    }
}

#[test]
fn a_damaged_file_of_any_format_loads_or_is_refused_by_its_name() {
    let folder = Folder::new();
    let plain = with_key(ktx2(16, [2, 2], 0, &[vec![9; 8], vec![9; 2]]), "KTXorientation", "ru");
    let blocks = ktx2(146, [5, 3], 0, &[vec![0x41; 32], vec![0x42; 16]]);
    let basis = ["etc1s", "uastc"].map(|name| std::fs::read(format!("tests/textures/{name}.ktx2")).unwrap());
    for file in [plain, blocks].into_iter().chain(basis) {
        assert_survives_damage(&folder.write("a.ktx2", file));
    }
}
