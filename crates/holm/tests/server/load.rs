//! That `holm bots` and `holm bench` work. How fast anything is belongs in the benchmarks.

use serde_json::Value;

use crate::rig::*;

#[test]
fn bots_join_a_map_and_report_their_latency() {
    let server = Server::start(world("start = 'a'", &[("a", FLAT), ("b", &format!("{FLAT}open = true"))]));
    let output = holm(&["bots", &format!("http://{}/?map=b", server.address), "--count", "40", "--seconds", "1"]);
    let (summary, progress) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success() && progress.contains("of 40 bots in"), "{progress}");
    assert!(summary.contains("40 bots played") && summary.contains("round trip   median"), "{summary}");
    assert!(server.metric("holm_snapshots_total{map=\"b\"}") >= 40.0);
    assert_eq!(server.metric("holm_snapshots_total{map=\"a\"}"), 0.0);
}

#[test]
fn bots_say_why_some_were_turned_away() {
    let server = Server::start(world("", &[("a", &format!("{FLAT}max_players = 3"))]));
    let output = holm(&["bots", &server.address, "--count", "5", "--seconds", "1"]);
    let summary = String::from_utf8_lossy(&output.stdout);
    assert!(!output.status.success() && summary.contains("2: This map is full."), "{summary}");
}

#[test]
fn bots_play_on_every_transport_and_say_when_one_does_not_fit_the_link() {
    for transport in ["wss", "webtransport"] {
        let flags = "bench --workload plaza --players 30 --seconds 3 --warmup 1 --light --transport".split(' ');
        let output = holm(&flags.chain([transport]).collect::<Vec<_>>());
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!((&report["transport"], &report["observed"]["seen"]), (&transport.into(), &30.into()), "{report}");
        assert!(report["serialCpu"].as_f64().unwrap() < report["cpu"].as_f64().unwrap(), "{report}");
    }

    let server = Server::flat();
    let bots = |transport| holm(&["bots", &server.address, "--count", "8", "--seconds", "1", "--transport", transport]);
    let summary = String::from_utf8(bots("webtransport").stdout).unwrap();
    assert!(summary.contains("8 bots played") && summary.contains("WebTransport"), "{summary}");
    until(|| server.metric("holm_people") == 0.0);
    assert!(String::from_utf8(bots("wss").stderr).unwrap().contains("needs a link that starts with https://"));

    let server = Server::with("serve", world("", &[("a", FLAT)]), &["--no-datagrams"]);
    let refused = holm(&["bots", &server.address, "--transport", "webtransport"]);
    assert!(String::from_utf8(refused.stderr).unwrap().contains("this server offers no WebTransport"));
}

#[test]
fn each_workload_prints_one_line_with_the_peers_keys() {
    for (workload, players) in
        [("plaza", "12"), ("crowd", "200"), ("town", "100"), ("battle", "20"), ("physics", "20"), ("instances", "20")]
    {
        let output = holm(&["bench", "--workload", workload, "--players", players, "--seconds", "4", "--warmup", "1"]);
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let keys =
            "cpu rssMiB snapshotHz simHz inputHz bytesPerClientPerSecond bytesPerEntityUpdate entitiesInView tickP50Ms";
        assert!(keys.split(' ').all(|key| report[key].as_f64().is_some_and(|value| value >= 0.0)), "{report}");
        assert!(["tickP99Ms", "positionErrorP99"].iter().all(|key| report.get(key).is_some()), "{report}");
        assert_eq!(report["ok"], output.status.success());
        assert_eq!(report["ballsInFlight"].as_u64().unwrap() > 0, workload == "battle");
        assert!(
            workload == "battle"
                || (report["awakeAnimals"].as_u64().unwrap() > 0) == ["town", "physics"].contains(&workload)
        );
        assert!(workload != "plaza" || report["observed"]["seen"] == 12, "{report}");
    }
}
