//! `bench`. Nothing here depends on how fast anything is.

use crate::shell::Shell;
use serde_json::json;

const QUICK: &str = "--size 64x48 --frames 4 --warmup 1";

#[test]
fn both_rasterisers_are_timed_side_by_side_and_compared_each_with_its_own() {
    let shell = Shell::new();
    let command = format!("bench crowd {QUICK} --sprites 300 --raster indirect,tiled");
    let printed = shell.run(&format!("{command} --json - --pictures shots"), 0);
    let records = printed.json();
    assert_eq!([&records[0]["raster"], &records[1]["raster"]], ["indirect", "tiled"]);
    assert!(records[1]["stage_ms"]["tiles"].is_number() && records[1]["draw_calls"] == 0);
    assert!(shell.path("shots/crowd.png").exists() && shell.path("shots/crowd.tiled.png").exists());
    std::fs::write(shell.path("old.json"), &printed.out).unwrap();
    assert_eq!(shell.run(&format!("{command} --compare old.json"), 0).out.matches("crowd (tiled)").count(), 3);
    assert!(shell.run("render crowd -o a.png --raster indirect,tiled", 1).err.contains("only `bench`"));
}

#[test]
fn the_standard_set_gives_one_full_record_for_each_scene() {
    let shell = Shell::new();
    let printed = shell.run(&format!("bench {QUICK} --sprites 300 --json - --samples --validate --pictures shots"), 0);
    let records = printed.json();
    let listed = shell.run("bench --list", 0).out;
    assert_eq!((records.as_array().unwrap().len(), listed.lines().count()), (8, 20));
    for (record, line) in records.as_array().unwrap().iter().zip(listed.lines()) {
        let name = record["scene"].as_str().unwrap();
        assert!(
            line.starts_with(name) && printed.err.contains(name) && shell.path(&format!("shots/{name}.png")).exists()
        );
        assert_eq!(
            [&record["sprites"], &record["frames"], &record["draw_calls"], &record["format_version"]],
            [300, 4, 1, 1]
        );
        assert_eq!((&record["raster"], record["samples"].as_array().unwrap().len()), (&json!("indirect"), 4));
        for time in ["frame_ms", "cpu_ms", "gpu_ms"].map(|kind| &record[kind]) {
            let [mean, p50, p99, max] = ["mean", "p50", "p99", "max"].map(|key| time[key].as_f64().unwrap());
            assert!(0.0 < p50 && p50 <= p99 && p99 <= max && mean <= max, "{time}");
        }
    }
}

#[test]
fn compare_gates_on_regressions_and_refuses_what_is_not_comparable() {
    let shell = Shell::new();
    let bench = format!("bench dust {QUICK} --sprites 200");
    let mut old = shell.run(&format!("{bench} --json -"), 0).json();
    assert!(old[0].get("samples").is_none());
    let gate = format!("{bench} --compare old.json --fail-over 10");
    for (old_ms, status, verdict) in [(1e9, 0, "-100.0%"), (1e-9, 3, "slower")] {
        old[0]["frame_ms"]["mean"] = json!(old_ms);
        shell.write("old.json", format!("\u{feff}{old}"));
        assert!(shell.run(&gate, status).out.contains(verdict));
    }
    shell.run(&format!("{bench} --compare old.json"), 0);
    shell.refuses(&format!("{gate} --seed 4 --no-cull"), 1, r#"culling was "auto" and is "off"; seed was 0 and is 4"#);
    shell.refuses(&gate.replace("dust", "dust smoke"), 1, "old.json: it has no record of smoke");
    shell.refuses(&gate.replace("--warmup 1", "--warmup 0"), 1, "cold was false and is true");
    old[0]["device"] = json!("Abacus");
    shell.write("old.json", &old);
    shell.refuses(&gate, 1, "device was \"Abacus\"");
    shell.write("old.json", r#"[{"format_version": 7}]"#);
    shell.refuses(&gate, 1, "format_version is 7");
}

#[test]
fn a_sweep_a_search_and_a_report() {
    let shell = Shell::new();
    let swept = shell.run(&format!("bench dust {QUICK} --sweep 10,1k --json - --report page.html"), 0).json();
    assert_eq!([&swept[0]["sprites"], &swept[1]["sprites"]], [10, 1000]);
    let page = std::fs::read_to_string(shell.path("page.html")).unwrap();
    assert_eq!(
        (page.matches("<svg").count(), page.matches("data:image/png").count(), page.matches("http").count()),
        (2, 1, 0)
    );
    // No device draws a frame in a microsecond.
    assert!(shell.run(&format!("bench dust {QUICK} --hold-fps 1000000"), 0).out.contains("with no sprites"));
}

#[test]
fn a_scene_file_is_timed_and_a_budget_warns_once() {
    let shell = Shell::new();
    shell.write("empty.json", "{}");
    let printed = shell.run(&format!("bench ./empty.json {QUICK} --budget-draw-calls 0 --json -"), 0);
    assert_eq!(
        (&printed.json()[0]["scene"], &printed.json()[0]["frames_over_budget"]),
        (&json!("empty.json"), &json!(4))
    );
    assert_eq!(printed.err.matches("over budget").count(), 1);
    shell.refuses("bench empty.json --sweep 1,2", 1, "need a built-in scene");
}

#[test]
fn dispatches_are_timed_on_request_in_the_table_the_record_and_the_report() {
    let shell = Shell::new();
    let bench = format!("bench army {QUICK} --sprites 300 --json -");
    let plain = shell.run(&bench, 0);
    assert!(plain.json()[0].get("dispatch_ms").is_none() && !plain.err.contains("sort/scatter"));

    let printed = shell.run(&format!("{bench} --time-dispatches --report page.html"), 0);
    let record = &printed.json()[0];
    let scatter =
        record["dispatch_ms"].as_array().unwrap().iter().find(|time| time["shader"] == "sort/scatter").unwrap();
    assert_eq!([&scatter["stage"], &scatter["count"]], [&json!("sort"), &json!(4.0)]);
    assert_eq!((scatter["each_ms"].as_array().unwrap().len(), &record["flags"]["time_dispatches"]), (4, &json!(true)));
    assert!(printed.err.contains("sort: sort/scatter") && printed.err.contains("draw: other"), "{}", printed.err);
    assert!(std::fs::read_to_string(shell.path("page.html")).unwrap().contains("scatter ×4"));
}

#[test]
fn auto_has_chosen_before_frames_are_timed_and_a_scene_file_can_ask_for_it() {
    let shell = Shell::new();
    shell.write("auto.json", json!({ "size": [8, 8], "passes": [{ "raster": "auto" }] }));
    let printed = shell.run("bench auto.json --frames 2 --raster tiled,auto --json - --pictures shots", 0);
    let records = printed.json();
    assert_eq!([&records[0]["raster"], &records[1]["raster"]], ["tiled", "auto"]);
    assert!(records.as_array().unwrap().iter().all(|record| record["warmup"].as_u64().unwrap() >= 9));
    assert!(shell.path("shots/auto.json.tiled.png").exists() && shell.path("shots/auto.json.auto.png").exists());
    for scene in ["auto.json", "dust --sprites 9 --size 8x8 --raster auto"] {
        let stats = shell.run(&format!("render {scene} -o a.png --stats"), 0).json();
        assert_eq!([&stats["choosing_raster"], &stats["tiled_passes"]], [&json!(true), &json!(0)]);
    }
}
