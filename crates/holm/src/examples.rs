//! The examples that end each `--help`.

use clap::Command;

const FIRST: &str = "  holm                  serve the bundled world to this machine
  holm --lan            let others on your network join
  holm edit my-world    build a world of your own in the browser
  holm new my-world     or start one from files
  holm dev my-world     play it, and see each change as you save it
  holm serve my-world   serve it

Each command has its own: holm serve --help";

const EXAMPLES: [&str; 39] = [
    "serve my-world --lan",
    "serve my-world --listen 0.0.0.0:443 --tls-cert fullchain.pem --tls-key privkey.pem",
    "serve my-world --database postgres://holm@db.internal/holm --nats nats://nats.internal:4222",
    "serve --config holm.toml",
    "new my-world",
    "new my-isles --from isles",
    "dev my-world",
    "dev my-world --lan --data saves",
    "edit my-world",
    "edit my-world --lan",
    "check my-world",
    "test my-world",
    "import him.babylon -o him.glb",
    "view him.babylon",
    "replay today.holm",
    "replay today.holm --verify",
    "update my-world",
    "update my-world --back",
    "update --database postgres://holm@db.internal/holm",
    "backup monday.db my-world",
    "backup monday.db --database postgres://holm@db.internal/holm",
    "restore my-world/holm-data/backups/daily-2030-01-31.db my-world",
    "restore monday.db --database postgres://holm@db.internal/empty",
    "copy my-world --database postgres://holm@db.internal/holm",
    "owner my-world",
    "owner my-world --name Olga",
    "owner --config holm.toml",
    "recover Ann my-world",
    "invite my-world",
    "invite my-world --uses 30 --days 1 --label 7B",
    "bots http://127.0.0.1:7700/",
    "bots http://127.0.0.1:7700/ --count 200 --seconds 60",
    "bots https://play.example.org/ --count 2000 --light --transport wss",
    "bench --workload crowd --players 1000 --seconds 15",
    "bench --workload plaza --players 2500 --transport webtransport --light",
    "completions bash > ~/.local/share/bash-completion/completions/holm",
    "completions zsh > ~/.zfunc/_holm",
    "completions fish > ~/.config/fish/completions/holm.fish",
    "completions powershell >> $PROFILE",
];

pub(crate) fn add(cli: Command) -> Command {
    cli.after_help(format!("Examples:\n{FIRST}")).mut_subcommands(|command| {
        let own = EXAMPLES.iter().filter(|line| line.split(' ').next() == Some(command.get_name()));
        let lines: String = own.map(|line| format!("\n  holm {line}")).collect();
        command.after_help(format!("Examples:{lines}"))
    })
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use clap::error::ErrorKind;

    use super::*;

    #[test]
    fn every_command_has_an_example_and_every_example_is_accepted() {
        for command in crate::Cli::command().get_subcommands() {
            assert!(EXAMPLES.iter().any(|line| line.starts_with(command.get_name())), "{command}");
        }
        for example in EXAMPLES {
            let words = ["holm"].into_iter().chain(example.split(' ')).take_while(|word| !word.starts_with('>'));
            let error: Option<ErrorKind> = crate::Cli::command().try_get_matches_from(words).err().map(|it| it.kind());
            assert_eq!(error, None, "{example}");
        }
    }
}
