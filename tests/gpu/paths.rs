//! Names as other systems store them, and symbolic links.

use crate::damage::assert_warned;
use crate::files::Folder;
use throng::formats::Loader;

const COMPOSED: &str = "h\u{e9}ro";
const DECOMPOSED: &str = "he\u{301}ro";

fn scene(path: &str, image: &str) -> String {
    format!(r#"{{"atlases": {{"a": {{"path": "{path}"}}}}, "groups": [{{"sprites": [{{"image": "{image}"}}]}}]}}"#)
}

#[test]
fn composed_and_decomposed_names_are_the_same() {
    for stored in [COMPOSED, DECOMPOSED] {
        let (folder, loader) = (Folder::new(), Loader::new());
        std::fs::create_dir(folder.path(stored)).unwrap();
        std::fs::copy(folder.path("art/héro.png"), folder.path(&format!("{stored}/{stored}.png"))).unwrap();
        for named in [COMPOSED, DECOMPOSED] {
            let file = format!("{named}/{named}.png");
            loader.atlas(folder.path(&file)).unwrap();
            assert!(loader.atlas(folder.path(named)).unwrap().names().eq([format!("{COMPOSED}.png")]));
            for text in [scene(&file, "a"), scene(named, &format!("a/{named}.png"))] {
                assert_eq!(loader.scene(folder.write("scene.json", text), None).unwrap().scene.len(), 1);
            }
        }
        assert_warned(&loader, &[]);
    }
}

#[cfg(unix)]
#[test]
fn paths_in_a_linked_file_are_relative_to_the_link_and_then_to_its_target() {
    use std::os::unix::fs::symlink;
    let (folder, loader) = (Folder::new(), Loader::new());
    let width = || {
        let file = loader.scene(folder.path("far/away/link.json"), None).unwrap();
        file.scene.image_texels(file.image("a").unwrap()).unwrap().width()
    };
    folder.write("scene.json", scene("art/héro.png", "a"));
    std::fs::create_dir_all(folder.path("far/away/art")).unwrap();
    symlink(folder.path("scene.json"), folder.path("far/link.json")).unwrap();
    symlink("../link.json", folder.path("far/away/link.json")).unwrap();
    assert_eq!(width(), 2);
    throng::RgbaImage::new(5, 1).save(folder.path("far/away/art/héro.png")).unwrap();
    assert_eq!(width(), 5);

    folder.write("art/sheet.atlas", "héro.png\nr\nbounds:0,0,1,1");
    symlink("art/sheet.atlas", folder.path("other.atlas")).unwrap();
    assert!(loader.atlas(folder.path("other.atlas")).unwrap().names().eq(["r"]));
    assert_warned(&loader, &[]);
}

#[cfg(unix)]
#[test]
fn a_folder_follows_links_but_not_in_circles_or_to_nothing() {
    let (folder, loader) = (Folder::new(), Loader::new());
    std::fs::create_dir(folder.path("more")).unwrap();
    std::fs::copy(folder.path("art/héro.png"), folder.path("more/orc.png")).unwrap();
    let links = [
        ("art/here", "."),
        ("art/up", ".."),
        ("art/itself", "itself"),
        ("art/more", "../more"),
        ("more/back", "../art"),
        ("art/gone.png", "nowhere.png"),
    ];
    links.into_iter().for_each(|(link, target)| std::os::unix::fs::symlink(target, folder.path(link)).unwrap());
    assert_eq!(Vec::from_iter(loader.atlas(folder.path("art")).unwrap().names()), ["héro.png", "more/orc.png"]);
    assert_warned(&loader, &["gone.png: No such file"]);
}
