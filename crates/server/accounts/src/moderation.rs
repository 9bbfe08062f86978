//! What staff can do. The chat and `/admin` both come through [`execute`], which checks the right and logs what was done.

use glam::DVec2;
use holm_protocol::{Channel, DisconnectReason};
use holm_social::lengths::span;
use holm_social::{AccountId, Destination, Landing, Line, PlayerMessage, Speech, text};
use holm_store::{Account, Batch, Recovery, Role, Sanction, Staff, Time};
use serde::Deserialize;

use crate::deletion::DELETED;
use crate::invitations::issue_invitation;
use crate::refusal::{AccountResult, Refusal};
use crate::sanctions::{Kind, Reach};
use crate::service::AccountTask;
use crate::switches::Switch;
use crate::users::User;
use crate::{audit, invitations, naming, recovery, reports, sanctions, switches, users};

const MOST_INVITATION_DAYS: u32 = 3650;
const MOST_LABEL_CHARS: usize = 60;
const MOST_INVITATION_USES: u32 = 1_000_000;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum StaffAction {
    Announce {
        text: String,
    },
    Mute {
        who: AccountId,
        minutes: Option<u32>,
        #[serde(default)]
        reason: String,
    },
    Unmute {
        who: AccountId,
    },
    Kick {
        who: AccountId,
        #[serde(default)]
        reason: String,
    },
    Ban {
        who: AccountId,
        minutes: Option<u32>,
        #[serde(default)]
        reason: String,
        #[serde(default)]
        by_address: bool,
    },
    Unban {
        who: AccountId,
    },
    /// Frees one player from the sanction of another.
    Free {
        who: AccountId,
        kind: Kind,
        of: AccountId,
    },
    /// Frees their browsers and their address from their sanction.
    Narrow {
        who: AccountId,
        kind: Kind,
    },
    Rename {
        who: AccountId,
        name: String,
    },
    Recover {
        who: AccountId,
    },
    /// Gives them an invitation, or withdraws theirs.
    Admit {
        who: AccountId,
    },
    Withdraw {
        who: AccountId,
    },
    AdmitPresent,
    Switch {
        to: Switch,
    },
    /// Moves a player to another player's side.
    Send {
        who: AccountId,
        to: AccountId,
    },
    /// Moves a player to a map's start, or to `[x, z]` in that map.
    Teleport {
        who: AccountId,
        map: String,
        at: Option<DVec2>,
    },
    Appoint {
        who: AccountId,
        role: Role,
    },
    Resolve {
        report: String,
    },
    Invite {
        #[serde(default)]
        label: String,
        uses: u32,
        days: u32,
    },
    Revoke {
        invitation: String,
    },
}

/// The reply to the member of staff who took an action.
#[derive(Default)]
pub struct Answer {
    pub text: String,
    /// The end of a new link, from its `#` on.
    pub link: Option<String>,
}

/// What an action adds to the moderation log, and the reply to it.
struct Outcome {
    action: &'static str,
    detail: String,
    answer: Answer,
    /// The player whom the action concerns, if it names nobody.
    about: Option<AccountId>,
}

fn outcome(action: &'static str, detail: impl Into<String>, answer: impl Into<String>) -> AccountResult<Outcome> {
    Ok(Outcome { action, detail: detail.into(), answer: Answer { text: answer.into(), link: None }, about: None })
}

impl Outcome {
    fn with_link(mut self, link: String) -> Self {
        self.answer.link = Some(link);
        self
    }
}

impl StaffAction {
    fn target(&self) -> Option<AccountId> {
        use StaffAction::*;
        match self {
            Mute { who, .. } | Unmute { who } | Kick { who, .. } | Ban { who, .. } | Unban { who } => Some(*who),
            Send { who, .. } | Teleport { who, .. } | Appoint { who, .. } => Some(*who),
            Free { who, .. } | Narrow { who, .. } | Rename { who, .. } => Some(*who),
            Recover { who } | Admit { who } | Withdraw { who } => Some(*who),
            Announce { .. } | Resolve { .. } | Invite { .. } | Revoke { .. } | AdmitPresent | Switch { .. } => None,
        }
    }
}

pub fn execute(task: &AccountTask, by: Option<User>, action: StaffAction) -> AccountResult<Answer> {
    let ((by, role), mut batch) = (users::require_staff(task, by)?, Batch::default());
    let mut target = action.target().map(|id| find_target(task, id, &action)).transpose()?;
    let Outcome { action, detail, answer, about } = match &mut target {
        Some(target) => {
            check_rank(task, (&by, role), target, &action)?;
            apply_to_player(task, target, &by, action, &mut batch)?
        }
        None => apply(task, (&by, role), action, &mut batch)?,
    };
    let about = about.map_or(Ok(None), |id| users::find(task, id))?;
    audit::record(task, &mut batch, &by, action, target.as_ref().or(about.as_ref()), &detail);
    task.store.write(batch);
    target.map_or(Ok(()), |target| sanctions::publish_permissions(task, &target))?;
    Ok(answer)
}

/// A sanction outlasts the account of a player who has deleted themselves, and can still be lifted.
fn find_target(task: &AccountTask, id: AccountId, action: &StaffAction) -> AccountResult<User> {
    let is_lifting =
        matches!(action, StaffAction::Unmute { .. } | StaffAction::Unban { .. } | StaffAction::Narrow { .. });
    let gone = || User { id, account: Account { name: DELETED.into(), ..Account::default() } };
    users::lock(task, id)?.or_else(|| is_lifting.then(gone)).ok_or(Refusal::new("There is no such player."))
}

fn check_rank(task: &AccountTask, (by, role): (&User, Role), target: &User, action: &StaffAction) -> AccountResult<()> {
    let (is_self, theirs, name) = (by.id == target.id, task.role(target.id)?, &target.account.name);
    let why = match action {
        StaffAction::Send { .. } | StaffAction::Teleport { .. } | StaffAction::Rename { .. } if is_self => {
            return Ok(());
        }
        _ if is_self => "You cannot do that to yourself.".into(),
        StaffAction::Appoint { role: Role::Owner, .. } => {
            "Only the link that `holm owner` prints makes an owner.".into()
        }
        StaffAction::Appoint { .. } if role == Role::Owner => return Ok(()),
        StaffAction::Appoint { .. } => "Only an owner can appoint and dismiss staff.".into(),
        _ if theirs < role => return Ok(()),
        _ => format!("{name} is on the staff too, and you do not outrank them."),
    };
    Err(Refusal::forbidden(why))
}

fn apply_to_player(
    task: &AccountTask,
    target: &mut User,
    by: &User,
    action: StaffAction,
    batch: &mut Batch,
) -> AccountResult<Outcome> {
    let (id, name) = (target.id, target.account.name.clone());
    let sanction = |minutes: Option<u32>, reason: &str| -> AccountResult<(Sanction, String)> {
        let seconds = minutes.map(|minutes| Time::from(minutes.max(1)) * 60);
        let (reason, until) = (words(reason)?, seconds.map(|seconds| task.time + seconds));
        let length = seconds.map_or("until further notice".into(), |seconds| format!("for {}", span(seconds)));
        Ok((Sanction { account: id.0, name: name.clone(), reason, until, ..Sanction::default() }, length))
    };
    let assert_here = |id: AccountId| {
        let here = task.directory.find(id).map(|person| person.name);
        here.ok_or(Refusal::new("That player is not here just now."))
    };
    match action {
        StaffAction::Mute { minutes, reason, .. } => {
            let (mute, length) = sanction(minutes, &reason)?;
            sanctions::impose(task, Kind::Mute, mute.clone(), target)?;
            let (detail, terms) =
                (joined(&length, &mute.reason), sanctions::explain(task, Kind::Mute, &(Reach::Own, mute)));
            task.directory.send(id, PlayerMessage::Notice(format!("You have been muted. {terms}")));
            outcome("mute", detail, format!("{name} is muted {length}."))
        }
        StaffAction::Unmute { .. } => {
            let lifted = sanctions::lift(task, Kind::Mute, target)?;
            let (reach, mute) = lifted.first().ok_or(Refusal::new(format!("{name} is not muted.")))?;
            task.directory.send(id, PlayerMessage::Notice("You can chat again.".into()));
            match reach {
                Reach::Own => outcome("unmute", "", format!("{name} can chat again.")),
                _ => outcome(
                    "free",
                    "from another's mute",
                    format!("{name} can chat again. {} is still muted.", mute.name),
                ),
            }
        }
        StaffAction::Kick { reason, .. } => {
            let reason = assert_here(id).and(words(&reason))?;
            task.directory.send(id, PlayerMessage::Disconnect(DisconnectReason::Kicked, reason.clone()));
            outcome("kick", reason, format!("{name} has been kicked."))
        }
        StaffAction::Ban { minutes, reason, by_address, .. } => {
            let (mut ban, mut length) = sanction(minutes, &reason)?;
            ban.address = Some(target.account.address.clone()).filter(|it| by_address && sanctions::is_bannable(it));
            batch.remove::<Staff>(id);
            naming::make_lasting(task, target, batch)?;
            batch.put(id, &target.account);
            sanctions::impose(task, Kind::Ban, ban.clone(), target)?;
            if ban.address.is_some() {
                length += ", by address too";
            } else if by_address {
                length += ", but not by address, since they come through a tunnel or a proxy";
            }
            let detail = joined(&length, &ban.reason);
            task.directory.send(
                id,
                PlayerMessage::Disconnect(
                    DisconnectReason::Banned,
                    sanctions::explain(task, Kind::Ban, &(Reach::Own, ban)),
                ),
            );
            outcome("ban", detail, format!("{name} is banned {length}."))
        }
        StaffAction::Unban { .. } => match sanctions::lift(task, Kind::Ban, target)?.first() {
            None => Err(Refusal::new(format!("{name} is not banned."))),
            Some((Reach::Own, _)) => outcome("unban", "", format!("{name} is no longer banned.")),
            Some((_, ban)) => {
                outcome("free", "from another's ban", format!("{name} can join again. {} is still banned.", ban.name))
            }
        },
        StaffAction::Free { of, .. } if of == id => Err(Refusal::new("That is the same player.")),
        StaffAction::Free { kind, of, .. } => {
            sanctions::free(task, kind, of, id)?;
            if kind == Kind::Mute && sanctions::covering(task, kind, target)?.is_empty() {
                task.directory.send(id, PlayerMessage::Notice("You can chat again.".into()));
            }
            let kind = kind.name();
            outcome("free", format!("from another's {kind}"), format!("That {kind} no longer covers {name}."))
        }
        StaffAction::Narrow { kind, .. } if sanctions::narrow(task, kind, id)? => {
            let kind = kind.name();
            outcome("narrow", format!("their {kind}"), format!("That {kind} now covers only {name}."))
        }
        StaffAction::Narrow { .. } => Err(Refusal::new("That has been lifted already.")),
        StaffAction::Rename { name: typed, .. } => {
            target.account.is_named_by_staff = id != by.id;
            naming::rename(task, target, &typed, true)?;
            outcome("rename", format!("was {name}"), format!("{name} is now {}.", target.account.name))
        }
        StaffAction::Recover { .. } if target.account.is_vouched_for => {
            Err(Refusal::new(format!("{name} signs in on your own site, and needs no code.")))
        }
        StaffAction::Recover { .. } => {
            let code = recovery::issue(task.store, Recovery { account: id.0, by: Some(by.id.0) }, false, task.time)?;
            let answer =
                outcome("recovery code", "", format!("Give this to {name} alone. It works once, within a day."));
            Ok(answer?.with_link(format!("#recover={code}")))
        }
        StaffAction::Admit { .. } => {
            target.account.is_invited = true;
            batch.put(id, &target.account);
            outcome("admit", "", format!("{name} is invited."))
        }
        StaffAction::Withdraw { .. } if target.account.is_vouched_for => {
            Err(Refusal::new(format!("Your own site lets {name} in. A ban would keep them out.")))
        }
        StaffAction::Withdraw { .. } if !target.account.is_invited => {
            Err(Refusal::new(format!("{name} has no invitation.")))
        }
        StaffAction::Withdraw { .. } => {
            target.account.is_invited = false;
            batch.put(id, &target.account);
            if users::is_welcome(task, &target.account, task.role(id)?) {
                return outcome("withdraw", "", format!("{name} is not invited, but needs no invitation just now."));
            }
            task.directory.send(
                id,
                PlayerMessage::Disconnect(DisconnectReason::Uninvited, "Your invitation has been withdrawn.".into()),
            );
            outcome("withdraw", "", format!("{name} is no longer invited. Revoke their link too if it still works."))
        }
        StaffAction::Send { to, .. } if to == id => Err(Refusal::new("That is the same player.")),
        StaffAction::Send { to, .. } => {
            let friend = assert_here(id).and(assert_here(to))?;
            task.directory.send(id, PlayerMessage::Go { to: Destination::Beside(to), by: by.id });
            outcome("teleport", format!("to {friend}"), format!("Sending {name} to {friend}."))
        }
        StaffAction::Teleport { map, at, .. } => {
            let world = &task.accounts.world.current();
            let map =
                &world.maps[assert_here(id).and(world.find_map(&map).ok_or(Refusal::new("There is no such map.")))?];
            let at = at.map(|at| if map.def.level.space.is_side_view() { at.with_y(0.0) } else { at });
            if at.is_some_and(|at| !at.abs().cmple(map.def.level.space.half_size()).all()) {
                return Err(Refusal::new("That is off the map."));
            }
            task.directory.send(
                id,
                PlayerMessage::Go {
                    to: Destination::Map(map.id.clone(), at.map_or(Landing::Start, Landing::Near)),
                    by: by.id,
                },
            );
            let place = at.map_or(format!("to the start of {}", map.id), |at| {
                format!("to {:.0}, {:.0} in {}", at.x, at.y, map.id)
            });
            outcome("teleport", &place, format!("Sending {name} {place}."))
        }
        StaffAction::Appoint { role: Role::Player, .. } => {
            batch.remove::<Staff>(id);
            outcome("demote", "", format!("{name} is not on the staff."))
        }
        StaffAction::Appoint { .. } if task.get::<Sanction>(Kind::Ban.key(id))?.is_some() => {
            Err(Refusal::new(format!("{name} is banned.")))
        }
        StaffAction::Appoint { .. } => {
            naming::make_lasting(task, target, batch)?;
            batch.put(id, &target.account);
            batch.put(id, &Staff { role: Role::Moderator });
            task.directory
                .send(id, PlayerMessage::Notice("You are now a moderator. /help lists what you can do.".into()));
            outcome("promote", "", format!("{name} is a moderator."))
        }
        _ => Err(Refusal::new("That cannot be done to a player.")),
    }
}

/// Carries out an action that targets no single player.
fn apply(
    task: &AccountTask,
    (by, role): (&User, Role),
    action: StaffAction,
    batch: &mut Batch,
) -> AccountResult<Outcome> {
    match action {
        StaffAction::Announce { text } => {
            let text =
                Some(words(&text)?).filter(|text| !text.is_empty()).ok_or(Refusal::new("Say what to announce."))?;
            // The line has no sender, so that nobody can block it.
            let (channel, named) = (Channel::Announcement, (by.id, &*by.account.name));
            task.accounts.social.chat.post(Line::said(AccountId::default(), channel, named, true, &text));
            let speech = Speech { from: by.id, time_ms: task.time_ms, channel, text: text.clone(), hearers: None };
            task.accounts.social.transcript.note(speech);
            outcome("announce", text, "Announced.")
        }
        StaffAction::Resolve { report } => {
            let about = Some(AccountId(reports::close(task, by, &report, batch)?.account));
            Ok(Outcome { about, ..outcome("resolve", "closed a report of them", "The report is closed.")? })
        }
        StaffAction::Invite { label, .. } if label.chars().count() > MOST_LABEL_CHARS => {
            Err(Refusal::new("A label has 60 characters at most."))
        }
        StaffAction::Invite { label, uses: uses @ 1..=MOST_INVITATION_USES, days: days @ 1..=MOST_INVITATION_DAYS } => {
            let link = issue_invitation(task.store, &label, uses, days, task.time);
            let terms = joined(&format!("up to {uses}, for {}", span(Time::from(days) * 86_400)), &text::tidy(&label));
            Ok(outcome("invite", terms, "Copy the link now: it is not shown again.")?.with_link(link))
        }
        StaffAction::Revoke { invitation } => {
            let label = invitations::revoke(task, &invitation, batch)?.label;
            outcome("revoke", joined("an invitation", &label), "That link no longer works.")
        }
        StaffAction::AdmitPresent => {
            let present: Vec<AccountId> = task.directory.select(|it| Some(it.id));
            task.lease_accounts(&present)?;
            for id in &present {
                if let Some(User { account, .. }) = users::find(task, *id)?.filter(|it| !it.account.is_invited) {
                    batch.put(id, &Account { is_invited: true, ..account });
                }
            }
            outcome("admit", format!("all {} who were here", present.len()), "Everyone who is here is invited.")
        }
        StaffAction::Switch { to } => {
            switches::change(task, role, to).and_then(|answer| outcome("switch", &answer, &answer))
        }
        _ => Err(Refusal::new("An invitation is for 1 to 1,000,000 people, and 1 to 3,650 days.")),
    }
}

fn words(typed: &str) -> AccountResult<String> {
    text::line(typed).map_err(Refusal::new)
}

fn joined(length: &str, reason: &str) -> String {
    if reason.is_empty() { length.into() } else { format!("{length}: {reason}") }
}
