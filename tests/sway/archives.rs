//! Zips, and the limits on them.

use std::io::{Cursor, Write};

use cohortdiff::analysis::sway::{Arrangement, Fate, Settings};
use cohortdiff::recordings::entries;
use cohortdiff::report::sway::csv;
use cohortdiff::simulate::sway::Cohort;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{JITTER, measure, source};

fn zipped(files: impl IntoIterator<Item = (String, String)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Makes the zip's directory claim this unpacked size for every file.
fn claiming(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    for at in 0..zip.len() - 28 {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    zip
}

#[test]
fn a_zip_a_folder_and_loose_files_give_one_table() {
    let files = || {
        Cohort {
            people: 3,
            ..Cohort::EXAMPLE
        }
        .files(1)
    };
    let clutter =
        ["__MACOSX/study/._a.csv", "study/.DS_Store"].map(|name| (name.into(), "x".into()));
    let zip = zipped(
        files()
            .map(|(name, text)| (format!("study/{name}"), text))
            .chain(clutter),
    );
    let tables = [
        vec![source("study.ZIP", zip)],
        files()
            .map(|(name, text)| source(&format!("C:\\data\\{name}"), text))
            .collect(),
        files()
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .map(|(name, text)| source(&name, text))
            .collect(),
    ]
    .map(|sources| {
        let study = measure(sources, Settings::default()).tabulate(None, &Arrangement::default());
        assert_eq!(study.files.len(), 13);
        csv(&study.table.unwrap())
    });
    assert!(tables[0].starts_with("\"Subject\",\"Group\",\"Eyes\",\"Recording ID\",\"EllArea\""));
    assert_eq!([&tables[0]; 2], [&tables[1], &tables[2]]);
}

#[test]
fn a_zip_past_the_limits_or_cut_short_is_refused_unopened() {
    let files = |count| zipped((0..count).map(|n| (format!("{n}.csv"), String::new())));
    let refusal = |zip| entries(vec![source("a.zip", zip)]).err().unwrap();
    assert!(refusal(files(10_001)).contains("limit of 10000 files"));
    assert!(refusal(claiming(files(30), 90_000_000)).contains("limit of 2000 MB"));
    assert!(refusal(files(3)[..100].to_vec()).contains("not a whole zip"));
    assert!(refusal(files(0)).contains("no file"));
}

#[test]
fn one_bad_file_is_named_and_stops_nothing() {
    let one = |name: &str| zipped([(name.into(), JITTER.into())]);
    let sources = vec![
        source("a.zip", claiming(one("understated.csv"), 1000)),
        source("b.zip", claiming(one("huge.csv"), 200_000_000)),
        source("c.zip", one("inner.zip")),
        source("photo.jpg", [0xff, 0xd8, 0, 1, 2, 200]),
        source("whole.csv", JITTER),
    ];
    let study = measure(sources, Settings::default()).tabulate(None, &Arrangement::default());
    for (file, cause) in
        study
            .files
            .iter()
            .zip(["damaged", "limit of 100 MB", "inside a zip", "no columns"])
    {
        assert!(
            matches!(&file.fate, Fate::Unusable(why) if why.contains(cause)),
            "{file:?}"
        );
    }
    assert_eq!(study.table.unwrap().rows.len(), 1);
}
