fn main() {
    // The splitter needs to know which code and data refer to which.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rustc-link-arg-bin=app=--emit-relocs");
    }
}
