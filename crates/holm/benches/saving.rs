//! What shared data and leaderboards cost a real server, with real players. Run with `cargo bench --bench saving`, on Linux.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use holm_store::{Batch, ENTRIES, SCORES, Store};
use serde_json::json;

const ENTRIES_EACH: u64 = 1_000_000;
const HOLM: &str = env!("CARGO_BIN_EXE_holm");
const INSTANCES: usize = 400;
const MOST_JOINING: Duration = Duration::from_secs(90);
const WARM_UP: Duration = Duration::from_secs(15);
const MEASURED: Duration = Duration::from_secs(20);
/// Linux counts a process's time in these.
const JIFFIES_PER_SECOND: f64 = 100.0;

const BOARD_WORLD: &str = "script = 'main.ts'\n[data.world]\nvisits = 0\n\
    best = { list_of = { account = '', name = '', score = 0 } }";
/// Each instance reads the whole board once, and then changes it every other second.
const BOARD_SCRIPT: &str = "import { after, every, map, world } from 'holm';
    const { best } = world.data;
    map.onJoin(async (player) => {
        await world.update(({ best }) => {
            for (let n = best.length; n < ROWS; n++) best.push({ account: `${4e9 + n}`, name: `Player ${n}`, score: n });
        });
        player.counter('Total', best.reduce((sum, row) => sum + row.score, 0));
        after(2 * Math.random(), () => every(2, () => { CHANGE }));
    });";
const RANKING_WORLD: &str = "script = 'main.ts'\nleaderboards.laps = {}\ncollections.homes.level = 0";
const RANKING_SCRIPT: &str = "import { every, map, world } from 'holm';
    const [laps, homes, ENTRIES] = [world.leaderboard('laps'), world.collection('homes'), 1_000_000];
    const any = () => `${Math.floor(Math.random() * ENTRIES)}`;
    const update = () => laps.submit({ account: any(), name: 'Changed' }, Math.floor(Math.random() * 1e6));
    let [waited, count] = [0, 0];
    async function time(read) {
        const start = map.time;
        if (!(await read())) throw new Error('an entry is missing');
        [waited, count] = [waited + map.time - start, count + 1];
    }
    map.onJoin(() => {
        every(0, () => { time(() => laps.rank(any())); time(() => homes.get(any())); time(() => laps.top(10)); update(); });
        every(5, () => { console.log(`answers: ${(1000 * waited / count).toFixed(0)} ms`); [waited, count] = [0, 0]; });
    });";

fn main() {
    let is_wanted = |part: &str| std::env::args().skip(1).all(|it| it == part || it.starts_with('-'));
    if is_wanted("board") {
        for (what, rows, change) in [
            ("no rows and no updates", 0, ""),
            ("10,000 rows and no updates", 10_000, ""),
            ("10,000 rows, and `visits += 1`", 10_000, "world.update((data) => { data.visits += 1; })"),
            (
                "10,000 rows, and a change to one",
                10_000,
                "world.update(({ best }) => { best[Math.floor(Math.random() * ROWS)].score++; })",
            ),
        ] {
            let script = BOARD_SCRIPT.replace("CHANGE", change).replace("ROWS", &rows.to_string());
            let server = Server::start(BOARD_WORLD, &script, INSTANCES, |_| {});
            let began = Instant::now();
            while server.metric("holm_players") < INSTANCES as f64 {
                assert!(began.elapsed() < MOST_JOINING, "not every bot has joined and stayed:\n{}", server.log());
                sleep(Duration::from_millis(200));
            }
            sleep(WARM_UP);
            println!("{INSTANCES} instances, {what}: {}", server.measure());
        }
    }
    if is_wanted("ranking") {
        let server = Server::start(RANKING_WORLD, RANKING_SCRIPT, 1, save_a_million);
        sleep(WARM_UP);
        let (figures, log) = (server.measure(), server.log());
        let answers = log.rsplit("answers: ").next().unwrap().lines().next().unwrap();
        println!(
            "among a million, a rank, a lookup, a top ten and a new score in each tick: {figures}; an answer takes {answers} of the map's time"
        );
    }
}

/// As scripts would have saved them, but in far fewer commits.
fn save_a_million(data: &Path) {
    let store = Store::open(data).unwrap();
    for first in (0..ENTRIES_EACH).step_by(100_000) {
        let mut batch = Batch::default();
        for number in first..first + 100_000 {
            let score = (number * 7919 % ENTRIES_EACH) as f64;
            let (name, bucket) = (format!("Player {number}"), score.to_bits() >> 44);
            let row = json!({ "board": "laps/all", "name": name, "score": score, "bucket": bucket, "tiebreak": 0 });
            batch.put_text(SCORES, format!("laps/all/{number}"), row.to_string());
            batch.put_text(ENTRIES, format!("homes/{number}"), json!({ "level": number }).to_string());
        }
        store.write(batch);
        store.commit().unwrap();
    }
}

struct Server {
    processes: [Child; 2],
    url: String,
    folder: tempfile::TempDir,
}

impl Server {
    /// Each player has an instance of their own.
    fn start(world: &str, script: &str, players: usize, fill: fn(&Path)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("maps")).unwrap();
        let map = "instances = 'per_party'\nterrain.size = 20";
        for (path, text) in [("world.toml", world), ("main.ts", script), ("maps/den.toml", map)] {
            fs::write(folder.path().join(path), text).unwrap();
        }
        fill(&folder.path().join("holm-data"));
        let mut command = Command::new(HOLM);
        command.arg("serve").arg(folder.path()).args(["--listen", "127.0.0.1:0"]).stdout(Stdio::piped());
        let mut server = command.stderr(fs::File::create(folder.path().join("log")).unwrap()).spawn().unwrap();
        let mut lines = BufReader::new(server.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let url = lines.find_map(|line| Some(line[line.find("http://")?..].to_owned())).unwrap();
        let mut command = Command::new(HOLM);
        command.args(["bots", &url, "--count", &players.to_string(), "--seconds", "3600"]);
        let bots = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        Self { processes: [server, bots], url, folder }
    }

    fn measure(&self) -> String {
        let read = || (self.cpu_seconds(), self.metrics(), Instant::now());
        let (cpu_before, before, began) = read();
        sleep(MEASURED);
        let (cpu_after, after, ended) = read();
        assert!(!self.log().contains("ERROR"), "{}", self.log());
        let (seconds, rise) = ((ended - began).as_secs_f64(), |name: &str| sum(&after, name) - sum(&before, name));
        let status = fs::read_to_string(self.in_proc("status")).unwrap();
        let resident: f64 = status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap();
        let ticks = rise("holm_tick_seconds_count");
        let bounds = after.lines().filter_map(|line| line.strip_prefix("holm_tick_seconds_bucket")?.split(' ').next());
        let slowest = bounds.into_iter().find(|labels| rise(&format!("holm_tick_seconds_bucket{labels}")) >= ticks);
        format!(
            "{:.3} core, {:.0} MiB, {:.0} commits and {:.0} ticks a second, every tick within {}",
            (cpu_after - cpu_before) / seconds,
            resident / 1024.0,
            rise("holm_saves_total") / seconds,
            ticks / seconds,
            slowest.and_then(|labels| labels.rsplit('"').nth(1)).unwrap_or("?"),
        )
    }

    fn cpu_seconds(&self) -> f64 {
        let stat = fs::read_to_string(self.in_proc("stat")).unwrap();
        stat.split(' ').skip(13).take(2).map(|it| it.parse::<f64>().unwrap()).sum::<f64>() / JIFFIES_PER_SECOND
    }

    fn in_proc(&self, file: &str) -> std::path::PathBuf {
        Path::new("/proc").join(self.processes[0].id().to_string()).join(file)
    }

    fn metrics(&self) -> String {
        let request = ureq::get(format!("{}metrics", self.url)).config().proxy(None).build();
        request.call().unwrap().body_mut().read_to_string().unwrap()
    }

    fn metric(&self, name: &str) -> f64 {
        sum(&self.metrics(), name)
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        for process in &mut self.processes {
            process.kill().and_then(|()| process.wait()).ok();
        }
    }
}

fn sum(metrics: &str, start: &str) -> f64 {
    let lines = metrics.lines().filter(|line| line.starts_with(start));
    lines.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
}
