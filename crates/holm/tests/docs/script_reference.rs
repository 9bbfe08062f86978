use crate::{assert_generated, read};

const HEAD: &str = "# Script reference

Generated from the type declarations that `holm new` writes. [Scripts](scripts.md) explains the ideas.

`Kind`, `MapName` and the like are the names in your own world. `Of<K>` is `Player` for the player's kind and `Entity<K>`
for any other, `Fields<K>` is a kind's `fields`, and `Frozen<T>` is `T`, read-only throughout.
";
/// These only carry a world's own names and shapes into the other types.
const PLUMBING: [&str; 15] = [
    "Declared",
    "Lookup",
    "Kinds",
    "Kind",
    "Fields",
    "Messages",
    "Collections",
    "Frozen",
    "Of",
    "Tag",
    "Clip",
    "Clips",
    "Matching",
    "Met",
    "Params",
];

#[test]
fn the_script_reference_is_that_of_the_declarations() {
    let mut text = HEAD.to_owned();
    for path in
        ["crates/core/script/types/holm.d.ts", "web/types/client.d.ts", "crates/tools/world-test/types/test.d.ts"]
    {
        let (source, mut comment, mut pending) = (read(path), "", String::new());
        for line in source.lines().map(str::trim) {
            if let Some(words) = line.strip_prefix("/** ") {
                comment = words.trim_end_matches(" */");
            } else if let Some(name) = line.strip_prefix("declare module ") {
                let name = name.trim_end_matches(" {").trim_matches('"');
                text += &format!("\n## {name}\n\n{comment}\n\n| Export | Meaning |\n|---|---|\n");
            } else if !(line.is_empty() || line == "}" || line.starts_with("//") || line.starts_with("import ")) {
                pending += &format!("{line} ");
                if line.ends_with(';') || line.starts_with("export interface") {
                    text += &entry(std::mem::take(&mut pending).trim(), std::mem::take(&mut comment));
                }
            }
        }
    }
    assert_generated("docs/script-reference.md", &text.replace("| Export | Meaning |\n|---|---|\n\n", ""));
}

fn entry(declaration: &str, comment: &str) -> String {
    let name = declaration.split([' ', '<']).nth(2).unwrap_or_default();
    if declaration.starts_with("export") && PLUMBING.contains(&name) {
        return String::new();
    }
    assert!(!comment.is_empty(), "`{declaration}` has no comment");
    if declaration.starts_with("export interface") {
        let is_base =
            |base: &&str| declaration.contains("extends") && declaration.contains(&format!(" {base}")) && *base != name;
        let bases = ["Entity", "Seen", "Screen", "Shared"].into_iter().filter(is_base);
        let bases: Vec<_> = bases.map(|base| format!("[{base}](#{})", base.to_lowercase())).collect();
        let also = if bases.is_empty() {
            String::new()
        } else {
            format!(" It also has the members of {}.", bases.join(" and "))
        };
        return format!("\n### {name}\n\n{comment}{also}\n\n| Member | Meaning |\n|---|---|\n");
    }
    let mut short =
        declaration.trim_start_matches("export ").trim_start_matches("function ").trim_end_matches(';').to_owned();
    while let Some((before, rest)) = short.split_once("Lookup<\"") {
        let ((key, _), (_, after)) = (rest.split_once('"').unwrap(), rest.split_once('>').unwrap());
        short = format!(
            "{before}{}{}{}{after}",
            key[..1].to_uppercase(),
            &key[1..],
            if key.ends_with("Data") { "" } else { "Name" }
        );
    }
    format!("| `{}` | {comment} |\n", short.replace("( ", "(").replace(", )", ")").replace('|', "\\|"))
}
