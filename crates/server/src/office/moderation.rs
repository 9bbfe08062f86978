//! What staff can do. The chat and `/admin` both come through [`Office::obey`], which checks the right and logs the deed.

use glam::DVec2;
use holm_engine::Region;
use holm_protocol::{Channel, Goodbye};
use holm_store::{Account, Batch, Deed, Recovery, Role, Sanction, Staff, Time, serial_key};
use serde::Deserialize;

use super::deletion::DELETED;
use super::sanctions::Reach;
use super::switches::Switch;
use super::{Denial, Holder, Kind, Office, Verdict, issue_invitation, recovery, span};
use crate::chat::Line;
use crate::directory::PersonId;
use crate::host::{Destination, Errand};
use crate::transcript::Speech;
use crate::{lock, text};

const MOST_INVITATION_DAYS: u32 = 3650;
const MOST_LABEL_CHARS: usize = 60;
const MOST_INVITATION_USES: u32 = 1_000_000;

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub(crate) enum Order {
    Announce {
        text: String,
    },
    Mute {
        who: PersonId,
        minutes: Option<u32>,
        #[serde(default)]
        reason: String,
    },
    Unmute {
        who: PersonId,
    },
    Kick {
        who: PersonId,
        #[serde(default)]
        reason: String,
    },
    Ban {
        who: PersonId,
        minutes: Option<u32>,
        #[serde(default)]
        reason: String,
        #[serde(default)]
        by_address: bool,
    },
    Unban {
        who: PersonId,
    },
    /// Frees one player from the sanction of another.
    Free {
        who: PersonId,
        kind: Kind,
        of: PersonId,
    },
    /// Frees their browsers and their address from their sanction.
    Narrow {
        who: PersonId,
        kind: Kind,
    },
    Rename {
        who: PersonId,
        name: String,
    },
    Recover {
        who: PersonId,
    },
    /// Gives them an invitation, or withdraws theirs.
    Admit {
        who: PersonId,
    },
    Withdraw {
        who: PersonId,
    },
    AdmitPresent,
    Switch {
        to: Switch,
    },
    /// To another player's side.
    Send {
        who: PersonId,
        to: PersonId,
    },
    /// To a map: its start, or `[x, z]`.
    Teleport {
        who: PersonId,
        map: String,
        at: Option<DVec2>,
    },
    Appoint {
        who: PersonId,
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

/// What to tell whoever gave an order.
#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) text: String,
    /// The end of a new link, from its `#` on.
    pub(crate) link: Option<String>,
}

/// A line of the log, and the answer.
struct Outcome {
    action: &'static str,
    detail: String,
    answer: Answer,
    /// Whom it concerns, if the order names nobody.
    about: Option<PersonId>,
}

fn outcome(action: &'static str, detail: impl Into<String>, answer: impl Into<String>) -> Verdict<Outcome> {
    Ok(Outcome { action, detail: detail.into(), answer: Answer { text: answer.into(), link: None }, about: None })
}

impl Outcome {
    fn with_link(mut self, link: String) -> Self {
        self.answer.link = Some(link);
        self
    }
}

impl Order {
    fn target(&self) -> Option<PersonId> {
        use Order::*;
        match self {
            Mute { who, .. } | Unmute { who } | Kick { who, .. } | Ban { who, .. } | Unban { who } => Some(*who),
            Send { who, .. } | Teleport { who, .. } | Appoint { who, .. } => Some(*who),
            Free { who, .. } | Narrow { who, .. } | Rename { who, .. } => Some(*who),
            Recover { who } | Admit { who } | Withdraw { who } => Some(*who),
            Announce { .. } | Resolve { .. } | Invite { .. } | Revoke { .. } | AdmitPresent | Switch { .. } => None,
        }
    }
}

impl Office<'_> {
    pub(crate) fn staff(&self, holder: Option<Holder>) -> Verdict<(Holder, Role)> {
        let role = holder.as_ref().map_or(Ok(Role::Player), |holder| self.role(holder.id))?;
        holder
            .filter(|_| role > Role::Player)
            .map(|holder| (holder, role))
            .ok_or(Denial::forbidden("Only staff can do that."))
    }

    pub(crate) fn obey(&self, by: Option<Holder>, order: Order) -> Verdict<Answer> {
        let ((by, role), mut batch) = (self.staff(by)?, Batch::default());
        let mut target = order.target().map(|id| self.target(id, &order)).transpose()?;
        let Outcome { action, detail, answer, about } = match &mut target {
            Some(target) => {
                self.check_rank((&by, role), target, &order)?;
                self.deal_with(target, &by, order, &mut batch)?
            }
            None => self.see_to((&by, role), order, &mut batch)?,
        };
        let about = about.map_or(Ok(None), |id| self.holder(id))?;
        self.record(&mut batch, &by, action, target.as_ref().or(about.as_ref()), &detail);
        self.shared.store.write(batch);
        target.map_or(Ok(()), |target| self.renew_standing(&target))?;
        Ok(answer)
    }

    /// A sanction outlasts the account of a player who has deleted themselves, and can still be lifted.
    fn target(&self, id: PersonId, order: &Order) -> Verdict<Holder> {
        let is_lifting = matches!(order, Order::Unmute { .. } | Order::Unban { .. } | Order::Narrow { .. });
        let gone = || Holder { id, account: Account { name: DELETED.into(), ..Account::default() } };
        self.holder_to_change(id)?.or_else(|| is_lifting.then(gone)).ok_or(Denial::new("There is no such player."))
    }

    /// For something that staff do which changes no row.
    pub(crate) fn record_alone(&self, by: &Holder, action: &str, target: Option<&Holder>) {
        let mut batch = Batch::default();
        self.record(&mut batch, by, action, target, "");
        self.shared.store.write(batch);
    }

    pub(super) fn record(&self, batch: &mut Batch, by: &Holder, action: &str, target: Option<&Holder>, detail: &str) {
        let deed = Deed {
            time: self.time,
            by: by.account.name.clone(),
            by_account: Some(by.id.0),
            action: action.into(),
            target: target.map(|it| it.account.name.clone()).unwrap_or_default(),
            target_account: target.map(|it| it.id.0),
            detail: detail.into(),
        };
        tracing::info!(action, by = deed.by, by_account = by.id.0, player = deed.target, detail, "moderation");
        batch.put(serial_key(self.time, self.shared.store.new_id()), &deed);
    }

    fn check_rank(&self, (by, role): (&Holder, Role), target: &Holder, order: &Order) -> Verdict<()> {
        let (is_self, theirs, name) = (by.id == target.id, self.role(target.id)?, &target.account.name);
        let why = match order {
            Order::Send { .. } | Order::Teleport { .. } | Order::Rename { .. } if is_self => return Ok(()),
            _ if is_self => "You cannot do that to yourself.".into(),
            Order::Appoint { role: Role::Owner, .. } => "Only the link that `holm owner` prints makes an owner.".into(),
            Order::Appoint { .. } if role == Role::Owner => return Ok(()),
            Order::Appoint { .. } => "Only an owner can appoint and dismiss staff.".into(),
            _ if theirs < role => return Ok(()),
            _ => format!("{name} is on the staff too, and you do not outrank them."),
        };
        Err(Denial::forbidden(why))
    }

    fn deal_with(&self, target: &mut Holder, by: &Holder, order: Order, batch: &mut Batch) -> Verdict<Outcome> {
        let (shared, id, name) = (self.shared, target.id, target.account.name.clone());
        let sanction = |minutes: Option<u32>, reason: &str| -> Verdict<(Sanction, String)> {
            let seconds = minutes.map(|minutes| Time::from(minutes.max(1)) * 60);
            let (reason, until) = (words(reason)?, seconds.map(|seconds| self.time + seconds));
            let length = seconds.map_or("until further notice".into(), |seconds| format!("for {}", span(seconds)));
            Ok((Sanction { account: id.0, name: name.clone(), reason, until, ..Sanction::default() }, length))
        };
        let assert_here = |id: PersonId| {
            let here = lock(&shared.directory).person(id).map(|person| person.name.clone());
            here.ok_or(Denial::new("That player is not here just now."))
        };
        match order {
            Order::Mute { minutes, reason, .. } => {
                let (mute, length) = sanction(minutes, &reason)?;
                self.impose(Kind::Mute, mute.clone(), target)?;
                let (detail, terms) = (joined(&length, &mute.reason), self.explain(Kind::Mute, &(Reach::Own, mute)));
                shared.send(id, Errand::Notice(format!("You have been muted. {terms}")));
                outcome("mute", detail, format!("{name} is muted {length}."))
            }
            Order::Unmute { .. } => {
                let lifted = self.lift(Kind::Mute, target)?;
                let (reach, mute) = lifted.first().ok_or(Denial::new(format!("{name} is not muted.")))?;
                shared.send(id, Errand::Notice("You can chat again.".into()));
                match reach {
                    Reach::Own => outcome("unmute", "", format!("{name} can chat again.")),
                    _ => outcome(
                        "free",
                        "from another's mute",
                        format!("{name} can chat again. {} is still muted.", mute.name),
                    ),
                }
            }
            Order::Kick { reason, .. } => {
                let reason = assert_here(id).and(words(&reason))?;
                shared.send(id, Errand::Expel(Goodbye::Kicked, reason.clone()));
                outcome("kick", reason, format!("{name} has been kicked."))
            }
            Order::Ban { minutes, reason, by_address, .. } => {
                let (mut ban, mut length) = sanction(minutes, &reason)?;
                ban.address =
                    (by_address && !target.account.address.is_empty()).then(|| target.account.address.clone());
                batch.remove::<Staff>(id);
                self.make_lasting(target, batch)?;
                batch.put(id, &target.account);
                self.impose(Kind::Ban, ban.clone(), target)?;
                length += if ban.address.is_some() { ", by address too" } else { "" };
                let detail = joined(&length, &ban.reason);
                shared.send(id, Errand::Expel(Goodbye::Banned, self.explain(Kind::Ban, &(Reach::Own, ban))));
                outcome("ban", detail, format!("{name} is banned {length}."))
            }
            Order::Unban { .. } => match self.lift(Kind::Ban, target)?.first() {
                None => Err(Denial::new(format!("{name} is not banned."))),
                Some((Reach::Own, _)) => outcome("unban", "", format!("{name} is no longer banned.")),
                Some((_, ban)) => outcome(
                    "free",
                    "from another's ban",
                    format!("{name} can join again. {} is still banned.", ban.name),
                ),
            },
            Order::Free { of, .. } if of == id => Err(Denial::new("That is the same player.")),
            Order::Free { kind, of, .. } => {
                self.free(kind, of, id)?;
                if kind == Kind::Mute && self.sanctions(kind, target)?.is_empty() {
                    shared.send(id, Errand::Notice("You can chat again.".into()));
                }
                let kind = kind.name();
                outcome("free", format!("from another's {kind}"), format!("That {kind} no longer covers {name}."))
            }
            Order::Narrow { kind, .. } if self.narrow(kind, id)? => {
                let kind = kind.name();
                outcome("narrow", format!("their {kind}"), format!("That {kind} now covers only {name}."))
            }
            Order::Narrow { .. } => Err(Denial::new("That has been lifted already.")),
            Order::Rename { name: typed, .. } => {
                target.account.is_named_by_staff = id != by.id;
                self.rename(target, &typed, true)?;
                outcome("rename", format!("was {name}"), format!("{name} is now {}.", target.account.name))
            }
            Order::Recover { .. } if target.account.is_vouched_for => {
                Err(Denial::new(format!("{name} signs in on your own site, and needs no code.")))
            }
            Order::Recover { .. } => {
                let code =
                    recovery::issue(&shared.store, Recovery { account: id.0, by: Some(by.id.0) }, false, self.time)?;
                let answer =
                    outcome("recovery code", "", format!("Give this to {name} alone. It works once, within a day."));
                Ok(answer?.with_link(format!("#recover={code}")))
            }
            Order::Admit { .. } => {
                target.account.is_invited = true;
                batch.put(id, &target.account);
                outcome("admit", "", format!("{name} is invited."))
            }
            Order::Withdraw { .. } if target.account.is_vouched_for => {
                Err(Denial::new(format!("Your own site lets {name} in. A ban would keep them out.")))
            }
            Order::Withdraw { .. } if !target.account.is_invited => {
                Err(Denial::new(format!("{name} has no invitation.")))
            }
            Order::Withdraw { .. } => {
                target.account.is_invited = false;
                batch.put(id, &target.account);
                if self.is_welcome(&target.account, self.role(id)?) {
                    return outcome(
                        "withdraw",
                        "",
                        format!("{name} is not invited, but needs no invitation just now."),
                    );
                }
                shared.send(id, Errand::Expel(Goodbye::Uninvited, "Your invitation has been withdrawn.".into()));
                outcome(
                    "withdraw",
                    "",
                    format!("{name} is no longer invited. Revoke their link too if it still works."),
                )
            }
            Order::Send { to, .. } if to == id => Err(Denial::new("That is the same player.")),
            Order::Send { to, .. } => {
                let friend = assert_here(id).and(assert_here(to))?;
                shared.send(id, Errand::Go { to: Destination::Beside(to), by: by.id });
                outcome("teleport", format!("to {friend}"), format!("Sending {name} to {friend}."))
            }
            Order::Teleport { map, at, .. } => {
                let world = &shared.edition().world;
                let map = &world.maps
                    [assert_here(id).and(world.find_map(&map).ok_or(Denial::new("There is no such map.")))?];
                let at = at.map(|at| if map.def.level.space.is_side_view() { at.with_y(0.0) } else { at });
                if at.is_some_and(|at| !at.abs().cmple(map.def.level.space.half_size()).all()) {
                    return Err(Denial::new("That is off the map."));
                }
                let region = at.map(|centre| Region { centre, radius: 0.5, ..Region::default() });
                shared.send(id, Errand::Go { to: Destination::Map(map.id.clone(), region), by: by.id });
                let place = at.map_or(format!("to the start of {}", map.id), |at| {
                    format!("to {:.0}, {:.0} in {}", at.x, at.y, map.id)
                });
                outcome("teleport", &place, format!("Sending {name} {place}."))
            }
            Order::Appoint { role: Role::Player, .. } => {
                batch.remove::<Staff>(id);
                outcome("demote", "", format!("{name} is not on the staff."))
            }
            _ if self.get::<Sanction>(Kind::Ban.key(id))?.is_some() => Err(Denial::new(format!("{name} is banned."))),
            _ => {
                self.make_lasting(target, batch)?;
                batch.put(id, &target.account);
                batch.put(id, &Staff { role: Role::Moderator });
                shared.send(id, Errand::Notice("You are now a moderator. /help lists what you can do.".into()));
                outcome("promote", "", format!("{name} is a moderator."))
            }
        }
    }

    /// For an order that is about no one player.
    fn see_to(&self, (by, role): (&Holder, Role), order: Order, batch: &mut Batch) -> Verdict<Outcome> {
        match order {
            Order::Announce { text } => {
                let text =
                    Some(words(&text)?).filter(|text| !text.is_empty()).ok_or(Denial::new("Say what to announce."))?;
                // From nobody, so that it cannot be blocked.
                let (channel, named) = (Channel::Announcement, (by.id, &*by.account.name));
                self.shared.chat.post(Line::said(PersonId::default(), channel, named, true, &text));
                let speech = Speech { from: by.id, time_ms: self.time_ms, channel, text: text.clone(), hearers: None };
                self.shared.transcript.note(speech);
                outcome("announce", text, "Announced.")
            }
            Order::Resolve { report } => {
                let about = Some(PersonId(self.close_report(by, &report, batch)?.account));
                Ok(Outcome { about, ..outcome("resolve", "closed a report of them", "The report is closed.")? })
            }
            Order::Invite { label, .. } if label.chars().count() > MOST_LABEL_CHARS => {
                Err(Denial::new("A label has 60 characters at most."))
            }
            Order::Invite { label, uses: uses @ 1..=MOST_INVITATION_USES, days: days @ 1..=MOST_INVITATION_DAYS } => {
                let link = issue_invitation(&self.shared.store, &label, uses, days, self.time);
                let terms =
                    joined(&format!("up to {uses}, for {}", span(Time::from(days) * 86_400)), &text::tidy(&label));
                Ok(outcome("invite", terms, "Copy the link now: it is not shown again.")?.with_link(link))
            }
            Order::Revoke { invitation } => {
                let label = self.revoke(&invitation, batch)?.label;
                outcome("revoke", joined("an invitation", &label), "That link no longer works.")
            }
            Order::AdmitPresent => {
                let present: Vec<PersonId> = lock(&self.shared.directory).people().map(|(id, _)| id).collect();
                self.lease_accounts(&present)?;
                for id in &present {
                    if let Some(Holder { account, .. }) = self.holder(*id)?.filter(|it| !it.account.is_invited) {
                        batch.put(id, &Account { is_invited: true, ..account });
                    }
                }
                outcome("admit", format!("all {} who were here", present.len()), "Everyone who is here is invited.")
            }
            Order::Switch { to } => self.switch(role, to).and_then(|answer| outcome("switch", &answer, &answer)),
            _ => Err(Denial::new("An invitation is for 1 to 1,000,000 people, and 1 to 3,650 days.")),
        }
    }
}

fn words(typed: &str) -> Verdict<String> {
    text::line(typed).map_err(Denial::new)
}

fn joined(length: &str, reason: &str) -> String {
    if reason.is_empty() { length.into() } else { format!("{length}: {reason}") }
}
