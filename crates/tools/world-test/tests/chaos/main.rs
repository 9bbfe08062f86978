//! Simulation testing: one seed drives a server or a cluster, its scripts, its store and several clients through everything that
//! a network and a host can do to them, and then a calm.
//!
//! `HOLM_SEEDS=0..10000` runs other seeds than the usual few, and `HOLM_SEEDS=7` one of them.

mod actor;
mod judge;
mod ledger;
mod network;
mod scenes;
mod servers;
mod storm;
mod world;

use std::panic::catch_unwind;

use crate::storm::{Fault, Tally, run};

#[test]
fn nothing_is_lost_doubled_or_out_of_place_and_every_view_ends_as_the_servers() {
    let asked = std::env::var("HOLM_SEEDS").unwrap_or("0..40".into());
    let number = |text: &str| text.trim().parse::<u64>().expect("HOLM_SEEDS is like 7 or 0..100");
    let seeds =
        asked.split_once("..").map_or_else(|| number(&asked)..number(&asked) + 1, |(a, b)| number(a)..number(b));
    let (mut total, mut failures) = (Tally::new(), Vec::new());
    for seed in seeds.clone() {
        match catch_unwind(|| run(seed, None)).unwrap_or(Err("a panic".into())) {
            Ok(tally) => {
                for (what, count) in tally {
                    *total.entry(what).or_default() += count;
                }
            }
            Err(problem) => failures.push(format!("HOLM_SEEDS={seed}: {problem}")),
        }
    }
    total.remove("trace");
    println!("{total:?}");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    let kinds = [
        "arrivals",
        "crashes",
        "panics",
        "reconnects",
        "lost datagrams",
        "earnings shown",
        "replay checks",
        "races",
        "stopped handlers",
        "failed handlers",
        "cluster faults",
    ];
    assert!(seeds.count() < 40 || kinds.iter().all(|kind| total[kind] > 20), "the storms were too mild: {total:?}");
}

#[test]
fn a_seed_repeats_exactly() {
    for seed in (1..20).step_by(3).chain([3]) {
        assert_eq!(run(seed, None), run(seed, None), "{seed}");
    }
    assert_ne!(run(3, None).unwrap()["trace"], run(4, None).unwrap()["trace"]);
}

#[test]
fn each_planted_fault_is_found() {
    for (fault, problem) in [
        (Fault::NewTokens, "has two avatars"),
        (Fault::Haste, "too fast"),
        (Fault::Burial, "inside a wall"),
        (Fault::Amnesia, "has lost"),
        (Fault::Echo, "has doubled"),
        (Fault::Counterfeit, "gold"),
        (Fault::LostSnapshots, "sees"),
        (Fault::OtherWorld, "the replay"),
        (Fault::Wiped, "the board has"),
        (Fault::PartyLost, "gold"),
        (Fault::DebitThenStock, "gold"),
        (Fault::SharedUndo, "undone by another's failure"),
        (Fault::Alias, "has lost a write"),
        (Fault::EndlessAsk, "never ends"),
        (Fault::SlowList, "a handler has failed"),
        (Fault::NoTickBudget, "ran every handler"),
        (Fault::FatalLaunch, "The server has stopped"),
        (Fault::UnsavedStop, "leaving was not saved"),
        (Fault::TimeZone, "not UTC"),
    ] {
        assert!((0..40).any(|seed| run(seed, Some(fault)).is_err_and(|found| found.contains(problem))), "{fault:?}");
    }
}
