//! The commands that work on saved data.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use holm_store::{Source, Store, Time};

use crate::cluster::parse_database;
use crate::config::Config;
use crate::{links, worlds};

const USUAL_FOLDER: &str = "holm-data";
/// The folder for backups, inside the data folder.
pub(crate) const BACKUPS_FOLDER: &str = "backups";
/// The file in the data folder that holds the players' link from the last start.
pub(crate) const LINK_FILE: &str = "link.txt";

#[derive(clap::Args)]
pub(crate) struct DataOptions {
    /// The folder of the world that is served [default: the current folder]
    pub(crate) world: Option<PathBuf>,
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
    whose: DataOptions,
}

#[derive(clap::Args)]
pub(crate) struct BackupOptions {
    /// The file to make. `holm restore` puts it back
    file: PathBuf,
    #[command(flatten)]
    whose: DataOptions,
}

#[derive(clap::Args)]
pub(crate) struct RestoreOptions {
    /// A file from `holm backup`, from the admin page, or from `backups` in the data folder
    file: PathBuf,
    #[command(flatten)]
    whose: DataOptions,
}

#[derive(clap::Args)]
pub(crate) struct OwnerOptions {
    #[command(flatten)]
    link: LinkOptions,
    /// The link signs its opener in as this player, with all that is theirs, and makes them an owner
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct RecoverOptions {
    /// The player's name
    name: String,
    #[command(flatten)]
    link: LinkOptions,
}

#[derive(clap::Args)]
struct LinkOptions {
    #[command(flatten)]
    whose: DataOptions,
    /// The address by which players come [default: the one that the server last gave them]
    #[arg(long, value_name = "URL", value_parser = links::parse_url)]
    public_url: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct InviteOptions {
    #[command(flatten)]
    link: LinkOptions,
    /// What the admin page calls it, such as the name of a class
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true, value_parser = parse_label)]
    label: String,
    /// How many people it lets in
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    uses: u32,
    /// How long it works. Those whom it has let in stay
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..=3650))]
    days: u32,
}

/// Returns the data folder. Each world has its own, so that two never share their players by accident.
pub(crate) fn folder(data: Option<&Path>, world: Option<&Path>) -> Result<PathBuf> {
    let root = world.map(worlds::root).transpose()?.unwrap_or(Path::new(""));
    Ok(data.map_or_else(|| root.join(USUAL_FOLDER), Path::to_owned))
}

pub(crate) fn now() -> Time {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as Time
}

pub(crate) fn backup(BackupOptions { file, whose }: &BackupOptions) -> Result<()> {
    let bytes = whose.source()?.copy_to(file)?;
    println!("Saved a copy of {} kB to {}", bytes.div_ceil(1000), file.display());
    Ok(())
}

pub(crate) fn restore(RestoreOptions { file, whose }: &RestoreOptions) -> Result<()> {
    let aside = holm_store::restore(file, &whose.source()?, now()).map_err(|error| match error {
        holm_store::Error::InUse(folder) => anyhow!("a server is using `{}`. Stop it first", folder.display()),
        other => other.into(),
    })?;
    let store = match whose.source()? {
        Source::Folder(folder) => Store::open(&folder)?,
        Source::Postgres(address) => Store::visit_postgres(&address)?,
    };
    holm_server::log_command(&store, "restore", None, now());
    store.commit().context("the backup is restored, but that could not be logged")?;
    println!("Restored {}. Start the server to play on from there.", file.display());
    println!("Staff, bans and deleted players are as they were in that backup, so check them on the admin page.");
    if let Some(aside) = aside {
        println!("The data that it replaces is kept in {}", aside.display());
    }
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

pub(crate) fn owner(OwnerOptions { link, name }: &OwnerOptions) -> Result<()> {
    if let Some(name) = name {
        return link.print_recovery(name, true);
    }
    let link = link.issue(|store| Ok(holm_server::issue_owner_pass(store, now())?))?;
    println!("Whoever opens this link first, within 7 days, becomes an owner:\n\n  {link}\n");
    println!("To get an owner's own player back, add --name NAME.");
    Ok(())
}

pub(crate) fn recover(RecoverOptions { name, link }: &RecoverOptions) -> Result<()> {
    link.print_recovery(name, false)
}

pub(crate) fn invite(&InviteOptions { ref link, ref label, uses, days }: &InviteOptions) -> Result<()> {
    println!("{}", link.issue(|store| Ok(holm_server::issue_invitation(store, label, uses, days, now())))?);
    Ok(())
}

fn parse_label(text: &str) -> Result<String, &'static str> {
    if text.chars().count() <= 60 { Ok(text.into()) } else { Err("a label has 60 characters at most") }
}

impl DataOptions {
    fn folder(&self) -> Result<PathBuf> {
        folder(self.data.as_deref(), self.world.as_deref())
    }

    /// Opens the saved data beside a server that may be running.
    pub(crate) fn visit(&self) -> Result<Store> {
        Ok(match self.source()? {
            Source::Folder(folder) => Store::visit(&folder)?,
            Source::Postgres(address) => Store::visit_postgres(&address)?,
        })
    }

    fn source(&self) -> Result<Source> {
        Ok(match &self.database {
            Some(url) => Source::Postgres(parse_database(url)?.into()),
            None => Source::Folder(self.folder()?),
        })
    }
}

impl LinkOptions {
    fn print_recovery(&self, typed: &str, makes_owner: bool) -> Result<()> {
        let (mut name, mut code) = Default::default();
        let link = self.issue(|store| {
            let account;
            (account, name) = holm_server::find_player(store, typed, now())?.map_err(|why| anyhow!(why))?;
            code = holm_server::issue_recovery_code(store, (account, &name), makes_owner, now())?;
            Ok(format!("#recover={code}"))
        })?;
        let (within, role) = if makes_owner { ("7 days", ", an owner") } else { ("a day", "") };
        println!("Whoever opens this link first, within {within}, is signed in as {name}{role}:\n\n  {link}\n");
        println!("Or they can type the code {code} under “I have a recovery code” on the join screen.");
        Ok(())
    }

    fn issue(&self, issue: impl FnOnce(&Store) -> Result<String>) -> Result<String> {
        let store = self.whose.visit()?;
        let last = match self.whose.source()? {
            Source::Postgres(address) => holm_store::url_of_a_node(&address)?,
            Source::Folder(folder) => std::fs::read_to_string(folder.join(LINK_FILE)).ok(),
        };
        let last = || links::parse_url(&last?).ok();
        let start = self.public_url.clone().or_else(last).unwrap_or("http://127.0.0.1:7700/".into());
        let end = issue(&store)?;
        store.commit()?;
        Ok(format!("{start}{end}"))
    }
}
