use std::process::Command;

use crate::rig::*;

fn command(arguments: &[&str], variables: &[(&str, &str)]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_holm"));
    command.args(arguments).envs(variables.iter().copied());
    command
}

#[test]
fn a_flag_wins_over_a_variable_and_that_over_the_file() {
    let text = "\u{feff}world = '.'\r\nListen = 0\r\ndata = 'saves\\мои'\r\npublic_url = 'http://localhost/file'\r\n\
        invite-only = true\r\nno-datagrams = true\r\ntrusted-proxy = ['10.0.0.1', '10.1.0.0/16']";
    let (variable, flag) = (
        [("HOLM_PUBLIC_URL", "http://localhost/variable"), ("HOLM_INVITE_ONLY", "False")],
        "--public-url=http://localhost/flag",
    );
    for (flags, variables, source) in
        [(&[][..], &[][..], "file"), (&[], &variable, "variable"), (&[flag, "--datagrams=0"], &variable, "flag")]
    {
        let folder = world("name = 'Own'", &[("field", FLAT)]);
        let file = folder.path().join("holm.toml");
        std::fs::write(&file, text).unwrap();
        let mut serve = command(flags, variables);
        serve.env("HOLM_CONFIG", &file).env("HOLM_DATABASE", "");
        let server = Server::run(serve, folder);
        assert!(
            server.banner.contains("Own is open")
                && server.banner.contains(&format!("http://localhost/{source}/#owner="))
        );
        assert!(server.banner.contains(&format!("Players come by http://localhost/{source}/\n")));
        assert_eq!(
            (server.banner.contains("invitation"), server.text("datagrams") == "null"),
            (source == "file", source != "flag")
        );
        assert!(file.with_file_name("saves/мои/holm.db").exists());
        let invitation = holm(&["invite", "--config", file.to_str().unwrap()]);
        assert!(invitation.stdout.starts_with(b"http://localhost/file/#invite="), "{invitation:?}");
    }
}

#[test]
fn a_bad_setting_says_where_it_is_and_no_password_is_printed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("holm.toml");
    for (text, variables, words) in [
        ("\nlisen = 80", &[][..], "line 2: there is no setting `lisen`. Did you mean `listen`?"),
        ("listen = 0\nmax-connections = 0", &[], "`max-connections` on line 2"),
        ("lan = [true]", &[], "line 1: `lan` takes"),
        ("lan = true\nLAN = true", &[], "set twice"),
        ("data = \"C:\\Users\"", &[], "single quotes"),
        ("database = postgres://a:hunter2@b", &[], "line 1"),
        ("database = 'mysql://a:hunter2@b'", &[], "--database: write it like postgres://"),
        ("nats = 'nats://a:hunter2@127.0.0.1'", &[], "--database"),
        ("", &[("HOLM_LAN", "perhaps")], "HOLM_LAN: write true or false"),
        ("nats = ['nats://a', 'b']\ndatabase = 'postgres://a?sslmode=verify-full'", &[], "--nats: write it like"),
        ("lisen = 0", &[("HOLM_DATABSE", "hunter2")], "HOLM_DATABSE is not used. Did you mean HOLM_DATABASE?"),
        ("", &[("HOLM_LISTEN", "::")], "HOLM_LISTEN: write an address"),
    ] {
        std::fs::write(&file, text).unwrap();
        let output = command(&["serve", "--config", file.to_str().unwrap()], variables).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(words) && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_folder_that_is_named_is_not_passed_over_for_a_database() {
    let output = command(&["owner", "--data", "saves"], &[("HOLM_DATABASE", "postgres://a")]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("Give only one"), "{output:?}");
}

#[test]
fn every_shell_gets_completions_and_the_version_is_told() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        assert!(String::from_utf8(holm(&["completions", shell]).stdout).unwrap().contains("node-address"), "{shell}");
    }
    assert_eq!(holm(&["--version"]).stdout, concat!("holm ", env!("CARGO_PKG_VERSION"), "\n").as_bytes());
}
