fn main() {
    // `include_dir!` alone would not notice a file that is added.
    println!("cargo::rerun-if-changed=../../worlds");
}
