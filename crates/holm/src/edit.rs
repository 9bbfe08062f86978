//! `holm edit`.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use holm_edit::{Editor, Hooks};
use holm_server::Settings;
use holm_world::{Folder, Problems, World};

use crate::dev::{self, Saves};
use crate::serve::{Hosting, Storage};
use crate::{new, worlds};

/// It is served until the author's own world loads.
const STAND_IN: [(&str, &[u8]); 2] = [("world.toml", b""), ("maps/waiting.toml", b"terrain.size = 50")];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The world's folder. If it is new or empty, the editor offers the examples
    #[arg(default_value = ".")]
    world: PathBuf,
    /// Do not open the browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    hosting: Hosting,
}

pub(crate) fn run(Options { world, no_open, hosting }: &Options) -> Result<()> {
    hosting.start_log();
    if !world.exists() {
        std::fs::create_dir_all(world).with_context(|| format!("cannot make `{}`", world.display()))?;
    }
    let (saves, secret) = (Saves::watch(worlds::root(world)?)?, holm_server::secret::<16>());
    let editor = Arc::new(Editor::new(saves.root.clone(), secret.clone()));
    let has_world = |entry: std::fs::DirEntry| entry.file_name().eq_ignore_ascii_case("world.toml");
    if !saves.root.read_dir()?.flatten().any(has_world) {
        new::refuse_to_overwrite(&saves.root).map_err(|_| {
            anyhow!(
                "there is no world.toml in `{}`, and it is not empty: name a world, or a new folder",
                world.display()
            )
        })?;
    }
    let stand_in = || World::load(&Folder::Memory(BTreeMap::from(STAND_IN.map(|(path, bytes)| (path.into(), bytes)))));
    let first =
        load(&saves, &editor).inspect(|it| editor.show_built(Some(it), &it.warnings.0)).or_else(|_| stand_in())?;
    let storage = hosting.data.as_deref().map_or(Storage::Memory, Storage::Folder);
    let mut settings = Settings { is_dev: true, ..hosting.settings()? };
    settings.site.editor = Some(Arc::clone(&editor));
    let mut opened = hosting.open(first, storage, settings)?;
    let link = format!("{}edit#{secret}", opened.link);
    opened.banner +=
        &format!("\n  The editor is at this link. Whoever has it can change the world's files:\n  {link}\n");

    let own_link = format!("{}edit#{secret}", opened.own_link);
    if own_link != link {
        opened.banner += &format!("  On this machine: {own_link}\n");
    }

    let (root, playing) = (saves.root.clone(), opened.server.publisher());
    editor.set_hooks(Hooks {
        examples: worlds::EXAMPLES.iter().map(|(name, summary)| ((*name).into(), (*summary).into())).collect(),
        use_example: Box::new(move |name| use_example(&root, name).map_err(|error| format!("{error:#}"))),
        play: Box::new(move |play| playing.send_player(play)),
    });
    let publisher = opened.server.publisher();
    let watching = Arc::clone(&editor);
    let saves = saves.on_change(move || watching.refresh());
    std::thread::spawn(move || {
        while saves.wait().is_some() {
            let loaded = load(&saves, &editor);
            if dev::publish(&publisher, loaded) {
                let world = publisher.world();
                editor.show_built(Some(&world), &world.warnings.0);
            }
        }
    });
    if !no_open && std::io::stdout().is_terminal() {
        open::that_detached(&own_link).ok();
    }
    opened.run()
}

fn load(saves: &Saves, editor: &Editor) -> Result<World, Problems> {
    saves.load().inspect_err(|problems| editor.show_built(None, &problems.0))
}

fn use_example(root: &Path, name: &str) -> Result<()> {
    let (name, _) = worlds::EXAMPLES.iter().find(|it| it.0 == name).context("there is no such example")?;
    new::write_example(root, name)
}
