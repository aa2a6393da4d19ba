//! No module of the model depends on itself through others.

use crate::recordings::files;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[test]
fn no_two_modules_import_each_other() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let word =
        |text: &str| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap().to_owned();
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (path, bytes) in files(&source) {
        let module = word(Path::new(&path).strip_prefix(&source).unwrap().to_str().unwrap());
        let used = String::from_utf8(bytes).unwrap().split("crate::").skip(1).map(word).collect::<Vec<_>>();
        imports.entry(module.clone()).or_default().extend(used.into_iter().filter(|other| *other != module));
    }
    assert!(imports["findings"].contains("gates"));
    // Whatever imports none of the rest is taken away, until only cycles are left.
    while let Some(leaf) =
        imports.keys().find(|one| !imports[*one].iter().any(|other| imports.contains_key(other))).cloned()
    {
        imports.remove(&leaf);
    }
    assert_eq!(imports, BTreeMap::new());
}
