//! Lets environment variables and a config file stand in for flags, by adding the missing flags to the command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::parser::ValueSource;
use clap::{Arg, Command};
use toml::de::{DeTable, DeValue};

const MOST_FILE_BYTES: u64 = 1 << 20;
/// The names of the values that are paths. In a config file, a path is relative to that file's folder.
const PATHS: [&str; 3] = ["FILE", "DIR", "WORLD"];

#[derive(clap::Args)]
pub(crate) struct Config {
    /// A TOML file with flags as its keys. A flag wins over its variable, such as HOLM_LISTEN, and that over the file
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// The values of one flag, and where they were written.
struct Setting {
    key: String,
    values: Vec<OsString>,
    source: String,
}

/// Adds settings to the command line, for the commands that have [`Config`]. Each command takes those of `serve`'s settings that
/// it has a flag for.
pub(crate) fn complete(mut cli: Command, mut words: Vec<OsString>) -> Result<Vec<OsString>> {
    let Ok(top) = cli.clone().ignore_errors(true).try_get_matches_from(&words) else { return Ok(words) };
    cli.build();
    let (command, given) =
        top.subcommand().and_then(|(name, it)| Some((cli.find_subcommand(name)?, it))).unwrap_or((&cli, &top));
    let wants_help = words.iter().any(|word| ["-h", "--help", "-V", "--version"].iter().any(|flag| word == flag));
    if wants_help || find(command, "config").is_none() {
        return Ok(words);
    }
    let keys: Vec<String> =
        cli.get_arguments().map(key_of).filter(|key| !["help", "version", "config"].contains(&&**key)).collect();
    warn_of_misspelt_variables(&keys);
    let mut settings: Vec<_> = keys.iter().filter_map(|key| from_environment(key)).collect();
    let path = given.get_one::<PathBuf>("config").cloned();
    if let Some(path) = path.or_else(|| from_environment("config")?.values.pop().map(PathBuf::from)) {
        settings.extend(from_file(&path, &cli, &keys).with_context(|| format!("cannot use `{}`", path.display()))?);
    }

    let is_given = |arg: &&Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let mut decided: Vec<_> = command
        .get_arguments()
        .filter(|arg| !["help", "version"].contains(&arg.get_id().as_str()))
        .filter(is_given)
        .collect();
    for setting in settings {
        let Some(arg) = find(command, &setting.key) else { continue };
        let excludes = |one: &Arg, other: &Arg| command.get_arg_conflicts_with(one).contains(&other);
        let lacks_earlier =
            arg.is_positional() && command.get_positionals().any(|it| it.is_required_set() && !is_given(&it));
        if lacks_earlier || decided.iter().any(|other| *other == arg || excludes(arg, other) || excludes(other, arg)) {
            continue;
        }
        let added = spell(arg, &setting.values).with_context(|| setting.source.clone())?;
        let at = words.iter().position(|word| word == "--").filter(|_| !arg.is_positional()).unwrap_or(words.len());
        words.splice(at..at, added);
        decided.push(arg);
    }
    let has_folder = find(command, "data").filter(is_given).is_some() && command.get_name() != "copy";
    ensure!(
        !has_folder || decided.iter().all(|arg| key_of(arg) != "database"),
        "--data names a folder, but --database, HOLM_DATABASE or the file of settings names a database. Give only one"
    );
    Ok(words)
}

fn key_of(arg: &Arg) -> String {
    arg.get_long().unwrap_or(arg.get_id().as_str()).into()
}

fn find<'a>(command: &'a Command, key: &str) -> Option<&'a Arg> {
    command.get_arguments().find(|arg| key_of(arg) == key)
}

fn variable_of(key: &str) -> String {
    format!("HOLM_{}", key.to_uppercase().replace('-', "_"))
}

/// Reads a setting from its environment variable. An empty variable counts as not set.
fn from_environment(key: &str) -> Option<Setting> {
    let name = variable_of(key);
    let value = std::env::var_os(&name).filter(|value| !value.is_empty())?;
    Some(Setting { key: key.into(), values: vec![value], source: format!("cannot use the variable {name}") })
}

/// An unknown variable is only a warning, since other programs may set their own, as Kubernetes does for a service called `holm`.
fn warn_of_misspelt_variables(keys: &[String]) {
    for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        let key = name.strip_prefix("HOLM_").map(|rest| rest.to_lowercase().replace('_', "-"));
        if let Some(near) = key.and_then(|key| nearest(keys, &key)).map(variable_of).filter(|near| *near != name) {
            eprintln!("warning: the variable {} is not used. Did you mean {near}?", name.escape_debug());
        }
    }
}

fn nearest<'a>(keys: &'a [String], key: &str) -> Option<&'a str> {
    let distances = keys.iter().map(|known| (strsim::damerau_levenshtein(known, key), known.as_str()));
    distances.min().filter(|(distance, _)| *distance <= 1 + key.len() / 4).map(|(_, known)| known)
}

fn from_file(path: &Path, serve: &Command, keys: &[String]) -> Result<Vec<Setting>> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file() && metadata.len() <= MOST_FILE_BYTES, "it must be a file of at most 1 MiB");
    let bytes = std::fs::read(path)?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!is_garbled, "it is not UTF-8 text. Save it as that");
    let line = |offset: usize| text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
    // The parser's usual message is not used, because it quotes the line, which may hold a password.
    let table = DeTable::parse(&text).map_err(|error| {
        let (at, cause) = (line(error.span().unwrap_or_default().start), error.message());
        let hint = if cause.contains("escape") || cause.contains("unicode") {
            ". Put a path with backslashes in 'single quotes'"
        } else {
            ""
        };
        anyhow!("line {at}: {cause}{hint}")
    })?;
    let mut settings: Vec<Setting> = Vec::new();
    for (written, value) in table.get_ref() {
        let (at, key) =
            (line(written.span().start), written.get_ref().trim_start_matches('-').to_lowercase().replace('_', "-"));
        let Some(arg) = find(serve, &key).filter(|_| keys.contains(&key)) else {
            let near = nearest(keys, &key);
            let hint =
                near.map_or("The keys are the flags of `holm serve`".into(), |it| format!("Did you mean `{it}`?"));
            bail!("line {at}: there is no setting `{}`. {hint}", written.get_ref().escape_debug());
        };
        ensure!(settings.iter().all(|other| other.key != key), "line {at}: `{key}` is set twice");
        let is_path = arg.get_value_names().is_some_and(|names| PATHS.contains(&names[0].as_str()));
        let plain = |value: &DeValue| match value {
            DeValue::String(text) if is_path => Ok(path.with_file_name("").join(text.replace('\\', "/")).into()),
            DeValue::String(text) => Ok(text.to_string().into()),
            DeValue::Integer(number) => Ok(number.to_string().into()),
            DeValue::Boolean(is_on) => Ok(is_on.to_string().into()),
            _ => Err(anyhow!("line {at}: `{key}` takes text, a whole number, true or false")),
        };
        let values = match value.get_ref() {
            DeValue::Array(items) if arg.get_value_delimiter().is_some() => {
                items.iter().map(|item| plain(item.get_ref())).collect::<Result<_>>()?
            }
            one => vec![plain(one)?],
        };
        settings.push(Setting {
            source: format!("cannot use `{key}` on line {at} of `{}`", path.display()),
            key,
            values,
        });
    }
    Ok(settings)
}

/// Returns a setting as it would be typed on the command line. Each is checked alone, so that an error can say where it came
/// from.
fn spell(arg: &Arg, values: &[OsString]) -> Result<Vec<OsString>> {
    let flag = format!("--{}", key_of(arg));
    if !arg.get_action().takes_values() {
        return match values.first().map(|value| value.to_string_lossy().trim().to_lowercase()).as_deref() {
            Some("true" | "yes" | "on" | "1") => Ok(vec![flag.into()]),
            Some("false" | "no" | "off" | "0") => Ok(Vec::new()),
            _ => bail!("write true or false"),
        };
    } else if arg.is_positional() {
        return Ok(values.into());
    }
    let alone = Arg::new("value").long("value").value_delimiter(arg.get_value_delimiter());
    let alone = Command::new("").no_binary_name(true).arg(alone.value_parser(arg.get_value_parser().clone()));
    let joined = |flag: &str, value: &OsString| OsString::from_iter([flag.as_ref(), "=".as_ref(), value.as_os_str()]);
    for value in values {
        if let Err(error) = alone.clone().try_get_matches_from([joined("--value", value)]) {
            bail!(std::error::Error::source(&error).map_or("it is not a valid value".into(), ToString::to_string));
        }
    }
    Ok(values.iter().map(|value| joined(&flag, value)).collect())
}
