//! The commands that work on saved data.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use holm_store::{Store, Time};

use crate::cluster::parse_database;
use crate::config::Config;
use crate::{links, worlds};

const USUAL_FOLDER: &str = "holm-data";
/// In the data folder: the players' link at the last start.
pub(crate) const LINK_FILE: &str = "link.txt";

#[derive(clap::Args)]
struct Whose {
    /// The folder of the world that is served [default: the current folder]
    world: Option<PathBuf>,
    /// The server's folder for saved data [default: holm-data in the world's folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// The PostgreSQL database of a cluster: postgres://user:password@host/database
    #[arg(long, value_name = "URL")]
    database: Option<String>,
    #[command(flatten)]
    config: Config,
}

#[derive(clap::Args)]
pub(crate) struct CopyOptions {
    #[command(flatten)]
    whose: Whose,
}

#[derive(clap::Args)]
pub(crate) struct BackupOptions {
    /// The file to make. To restore it, put it into an empty data folder as holm.db
    file: PathBuf,
    #[command(flatten)]
    whose: Whose,
}

#[derive(clap::Args)]
pub(crate) struct LinkOptions {
    #[command(flatten)]
    whose: Whose,
    /// The address by which players come [default: the one that the server last gave them]
    #[arg(long, value_name = "URL", value_parser = links::parse_url)]
    public_url: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct InviteOptions {
    #[command(flatten)]
    link: LinkOptions,
    /// How many people it lets in
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    uses: u32,
    /// How long it works. Those whom it has let in stay
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..=3650))]
    days: u32,
}

/// Each world has its own, so that two never share their players by accident.
pub(crate) fn folder(data: Option<&Path>, world: Option<&Path>) -> Result<PathBuf> {
    let root = world.map(worlds::root).transpose()?.unwrap_or(Path::new(""));
    Ok(data.map_or_else(|| root.join(USUAL_FOLDER), Path::to_owned))
}

pub(crate) fn now() -> Time {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as Time
}

pub(crate) fn backup(BackupOptions { file, whose }: &BackupOptions) -> Result<()> {
    let bytes = match &whose.database {
        Some(url) => holm_store::backup_postgres(&parse_database(url)?, file)?,
        None => holm_store::backup(&whose.folder()?, file)?,
    };
    println!("Saved a copy of {} kB to {}", bytes.div_ceil(1000), file.display());
    Ok(())
}

pub(crate) fn copy(CopyOptions { whose }: &CopyOptions) -> Result<()> {
    let database =
        parse_database(whose.database.as_deref().context("name the database to copy into, with --database")?)?;
    let folder = whose.folder()?;
    let rows = holm_store::copy_to_postgres(&folder, &database).context("nothing was copied")?;
    println!("Copied {rows} rows from {} to PostgreSQL at {database}", folder.display());
    Ok(())
}

pub(crate) fn owner(options: &LinkOptions) -> Result<()> {
    let link = options.issue(|store| holm_server::issue_owner_pass(store, now()))?;
    println!("Whoever opens this link first, within 7 days, becomes an owner:\n\n  {link}\n");
    Ok(())
}

pub(crate) fn invite(&InviteOptions { ref link, uses, days }: &InviteOptions) -> Result<()> {
    println!("{}", link.issue(|store| Ok(holm_server::issue_invitation(store, uses, days, now())))?);
    Ok(())
}

impl Whose {
    fn folder(&self) -> Result<PathBuf> {
        folder(self.data.as_deref(), self.world.as_deref())
    }
}

impl LinkOptions {
    fn issue(&self, issue: impl FnOnce(&Store) -> Result<String, holm_store::Error>) -> Result<String> {
        let folder = self.whose.folder()?;
        let (store, last) = match &self.whose.database {
            Some(url) => {
                let address = parse_database(url)?;
                (Store::visit_postgres(&address)?, holm_store::url_of_a_node(&address)?)
            }
            None => (Store::visit(&folder)?, std::fs::read_to_string(folder.join(LINK_FILE)).ok()),
        };
        let last = || links::parse_url(&last?).ok();
        let start = self.public_url.clone().or_else(last).unwrap_or("http://127.0.0.1:7700/".into());
        let end = issue(&store)?;
        store.commit()?;
        Ok(format!("{start}{end}"))
    }
}
