//! `holm import` and `holm view`.

use std::fs;
use std::io::{IsTerminal, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use holm_import::Model;

use crate::{links, serve};

/// With no `--listen`, several viewers can be open at once.
const ANY_PORT: &str = "127.0.0.1:0";

#[derive(clap::Args)]
pub(crate) struct ImportOptions {
    /// A glTF, GLB, .babylon, Unity .skin, or DragonBones skeleton
    file: PathBuf,
    /// The glb to write [default: the file's name with .glb, beside it, unless that exists]
    #[arg(long, short, value_name = "OUT.glb")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct ViewOptions {
    /// A glTF, GLB, .babylon, Unity .skin, or DragonBones skeleton
    file: PathBuf,
    /// The address and port to listen on, or just a port [default: any free port on this machine]
    #[arg(long, value_name = "ADDR", default_value = ANY_PORT, hide_default_value = true, value_parser = serve::parse_address)]
    listen: SocketAddr,
    /// Only print the link
    #[arg(long)]
    no_open: bool,
}

pub(crate) fn import(ImportOptions { file, output }: &ImportOptions) -> Result<()> {
    let out = output.clone().unwrap_or_else(|| file.with_extension("glb"));
    let model = open(file)?;
    ensure!(output.is_some() || !out.exists(), "`{}` exists already: name the output with -o", out.display());
    ensure!(
        out.canonicalize().ok() != file.canonicalize().ok(),
        "that would overwrite the original: give -o another name"
    );
    ensure!(!out.is_dir(), "`{}` is a folder: give -o a file's name", out.display());
    write_whole(&out, &model.glb).with_context(|| format!("cannot write `{}`", out.display()))?;
    let triangles: usize = model.parts.iter().map(|part| part.triangles.len()).sum();
    let kilobytes = model.glb.len().div_ceil(1000);
    let unit = if triangles == 1 { "triangle" } else { "triangles" };
    println!("Wrote {} from {}: {triangles} {unit}, {kilobytes} kB", out.display(), model.format.name());
    for (index, clip) in model.clips.iter().enumerate() {
        println!("  clip {:?}, {:.2} s", clip.name_at(index), clip.seconds);
    }
    Ok(())
}

pub(crate) fn view(ViewOptions { file, listen, no_open }: &ViewOptions) -> Result<()> {
    open(file)?;
    let (listener, file) = (serve::listen(*listen)?, file.clone());
    let link = links::own(listener.local_addr()?, "http");
    let banner = format!(
        "\n  {} is on show at {link}\n\n  Reload the page to see a change to the file. Ctrl-C stops it.\n\n",
        file.display()
    );
    // The banner goes out in one write. An error is ignored, since it does not matter if nobody reads it.
    std::io::stdout().write_all(banner.as_bytes()).ok();
    if !no_open && std::io::stdout().is_terminal() {
        // If no browser opens, as on a machine without a desktop, the printed link is enough.
        open::that_detached(&link).ok();
    }
    let load = move || {
        let model = holm_world::import_file(&file)?;
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        Ok((holm_world::describe_model(&model, &name), model.glb))
    };
    holm_server::serve_viewer(listener, load).context("the viewer stopped")
}

fn open(file: &Path) -> Result<Model> {
    let model = holm_world::import_file(file).map_err(|cause| anyhow!(cause))?;
    for warning in &model.warnings {
        eprintln!("warning: {warning}");
    }
    Ok(model)
}

/// Writes a file atomically, so that a failure leaves no partial file, and keeps any earlier one as it was.
fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    // A device or a pipe must not be replaced.
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let partial = path.with_added_extension(format!("{}.partial", std::process::id()));
    fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path)).inspect_err(|_| _ = fs::remove_file(&partial))
}
