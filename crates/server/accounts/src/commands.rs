//! The chat commands that name a player, or are for staff.

use std::collections::HashSet;

use holm_social::lengths::split_length;
use holm_social::{AccountId, PlayerMessage, names, text};
use holm_store::Role;

use crate::moderation::StaffAction;
use crate::refusal::{AccountResult, Refusal};
use crate::service::AccountTask;
use crate::users::User;
use crate::{moderation, naming, reports, social, users};

const MOST_NAME_WORDS: usize = 12;
const MOST_NAMESAKES: usize = 100;
const MOST_READINGS: usize = 4;
const MOST_QUOTED_CHARS: usize = 40;
const FOR_ANYONE: [&str; 4] = ["whisper", "block", "unblock", "report"];

pub struct TypedCommand {
    pub by: AccountId,
    pub command: String,
    pub rest: String,
}

pub fn run(task: &AccountTask, typed: &TypedCommand) {
    let answer = carry_out(task, typed).unwrap_or_else(|Refusal(_, why)| why);
    if !answer.is_empty() {
        task.directory.send(typed.by, PlayerMessage::Notice(answer));
    }
}

fn carry_out(task: &AccountTask, TypedCommand { by, command, rest }: &TypedCommand) -> AccountResult<String> {
    let me = users::find(task, *by)?.ok_or(Refusal::new("You have been signed out."))?;
    if !FOR_ANYONE.contains(&command.as_str()) {
        users::require_staff(task, Some(me.clone()))?;
    }
    if command == "announce" {
        return moderation::execute(task, Some(me), StaffAction::Announce { text: rest.clone() })
            .map(|_| String::new());
    }
    let takes_more = ["whisper", "report", "mute", "kick", "ban"].contains(&command.as_str());
    let (other, rest) = match split_id(task, &me, rest)? {
        Some(found) => found,
        None => {
            let (other, rest) = split_name(task, command, rest, takes_more)?;
            if ["report", "block", "mute", "kick", "ban"].contains(&command.as_str()) {
                check_former_namesakes(task, &me, command, &other, rest)?;
            }
            (other, rest)
        }
    };
    text::check_length(rest).map_err(|why| Refusal::new(format!("That was not sent. {why}")))?;
    let who = other.id;
    let order = match command.as_str() {
        _ if who == me.id => return Err(Refusal::new("That is you.")),
        "whisper" if rest.is_empty() => return Err(Refusal::new("Write the message after the name.")),
        "whisper" => return social::whisper(task, &me, &other, rest).map(|()| String::new()),
        "block" | "unblock" => return social::block(task, me, &other, command == "block"),
        "report" => return reports::file(task, &me, &other, rest),
        "mute" => {
            let (minutes, reason) = split_length(rest).map_err(Refusal::new)?;
            StaffAction::Mute { who, minutes, reason: reason.into() }
        }
        "ban" => {
            let by_address = rest.split(' ').any(|word| word == "+address");
            let rest = text::tidy(&rest.replace("+address", ""));
            let (minutes, reason) = split_length(&rest).map_err(Refusal::new)?;
            StaffAction::Ban { who, minutes, reason: reason.into(), by_address }
        }
        "unmute" => StaffAction::Unmute { who },
        "kick" => StaffAction::Kick { who, reason: rest.into() },
        "unban" => StaffAction::Unban { who },
        "goto" => StaffAction::Send { who: me.id, to: who },
        "bring" => StaffAction::Send { who, to: me.id },
        "promote" => StaffAction::Appoint { who, role: Role::Moderator },
        "demote" => StaffAction::Appoint { who, role: Role::Player },
        _ => return Err(Refusal::new(format!("There is no /{command}."))),
    };
    moderation::execute(task, Some(me), order).map(|answer| answer.text)
}

/// Reads a leading `id:NUMBER`. A page writes that for a player whom its user has picked, and who may since have been renamed.
fn split_id<'t>(task: &AccountTask, me: &User, text: &'t str) -> AccountResult<Option<(User, &'t str)>> {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let Some(id) = AccountId::parse(first) else { return Ok(None) };
    // Only staff may name any id. Otherwise anyone could learn every player's name by counting through the ids.
    let is_known = task.directory.knows(id) || task.role(me.id)? > Role::Player;
    let user = users::find(task, id)?.filter(|_| is_known).ok_or(Refusal::new("That player is not here just now."))?;
    Ok(Some((user, rest)))
}

/// Splits a player's name from the rest of a command. Names can hold spaces, and a private message or a ban must never
/// reach the wrong person, so an ambiguous name is refused.
fn split_name<'t>(
    task: &AccountTask,
    command: &str,
    text: &'t str,
    takes_more: bool,
) -> AccountResult<(User, &'t str)> {
    let nobody = |name: &str| Refusal::new(format!("Nobody is called {name}."));
    let text = text.strip_prefix('@').unwrap_or(text);
    let quoted = text.strip_prefix(['"', '“', '„']).and_then(|rest| rest.split_once(['"', '”', '“']));
    if let Some((name, rest)) = quoted.or((!takes_more || text.is_empty()).then_some((text, ""))) {
        if name.trim().is_empty() {
            return Err(Refusal::new(format!("Write a name after /{command}.")));
        }
        return Ok((naming::find_by_name(task, name)?.ok_or_else(|| nobody(name))?, rest.trim()));
    }
    let ends = text.match_indices(' ').map(|(end, _)| end).chain([text.len()]).take(MOST_NAME_WORDS);
    let mut found: Vec<(User, &str)> = Vec::new();
    for end in ends.take_while(|end| text[..*end].chars().count() <= holm_protocol::MAX_NAME_CHARS) {
        let user =
            naming::find_by_name(task, &text[..end])?.filter(|it| found.iter().all(|(known, _)| known.id != it.id));
        found.extend(user.map(|user| (user, text[end..].trim())));
    }
    let mut meant: Vec<String> = found.iter().map(|(user, _)| user.account.name.clone()).collect();
    let mut readings: Vec<String> =
        found.iter().map(|(user, rest)| format!("/{command} \"{}\" {rest}", user.account.name)).collect();
    for (user, rest) in &found {
        for name in near_namesakes(task, &user.account.name, rest) {
            if !meant.contains(&name) && meant.len() < MOST_READINGS {
                readings.push(format!("/{command} \"{name}\" …"));
                meant.push(name);
            }
        }
    }
    if readings.len() > 1 {
        let readings: Vec<&str> = readings.iter().map(|reading| reading.trim()).collect();
        let why = format!("That could mean more than one player. Put the name in quotes: {}", readings.join("  or  "));
        return Err(Refusal::new(why));
    }
    found.pop().ok_or_else(|| nobody(first_word(text)))
}

/// Refuses a name that another recent speaker has had. A one-tab guest frees their name by leaving, and whoever takes
/// it next must not be blamed for what that guest said.
fn check_former_namesakes(task: &AccountTask, me: &User, command: &str, found: &User, rest: &str) -> AccountResult<()> {
    let describe = |id: AccountId| {
        let last = task.accounts.social.transcript.quote(id, me.id, task.time).pop()?;
        let start: String = last.text.chars().take(MOST_QUOTED_CHARS).collect();
        Some(format!("for the one who said “{start}”"))
    };
    let mut ids = task.directory.formerly_named(&names::forms(&found.account.name));
    let mut seen = HashSet::from([found.id, me.id]);
    ids.retain(|id| seen.insert(*id));
    let others = ids.into_iter().filter_map(|id| Some((id, describe(id)?)));
    let mut choices: Vec<_> = others.take(MOST_READINGS - 1).collect();
    if choices.is_empty() {
        return Ok(());
    }
    choices.push((found.id, describe(found.id).unwrap_or("for the one who has said nothing".into())));
    let write = |(id, which): (AccountId, String)| format!("{} {which}", format!("/{command} id:{id} {rest}").trim());
    let choices: Vec<String> = choices.into_iter().map(write).collect();
    let name = &found.account.name;
    Err(Refusal::new(format!("More than one player has lately been called {name}. Write {}", choices.join("  or  "))))
}

/// Returns the names of online players that consist of `name` and something close to the first word of `rest`.
fn near_namesakes(task: &AccountTask, name: &str, rest: &str) -> Vec<String> {
    let (start, typed) = (format!("{name} ").to_lowercase(), first_word(rest).to_lowercase());
    let (_, others) = task.directory.search(&start, MOST_NAMESAKES);
    let is_near = |other: &String| match other.to_lowercase().strip_prefix(&start).map(first_word) {
        Some(word) if word.parse::<u32>().is_ok() => typed.parse::<u32>().is_ok(),
        Some(word) => strsim::damerau_levenshtein(word, &typed) <= word.chars().count() / 3,
        None => false,
    };
    others.into_iter().map(|other| other.name).filter(is_near).collect()
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}
