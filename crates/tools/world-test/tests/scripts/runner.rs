use crate::rig::*;

#[test]
fn a_test_fails_with_its_line_and_the_reason() {
    let walled = format!("{FIELD}box = [{{ at = [20, 0], size = 6 }}]");
    for (body, cause) in [
        ("\nexpect(ann.data.marks).toEqual([3, 1]);", "expected [3,1,2] to equal [3,1]"),
        ("\nexpect(ann.map, 'the map').not.toBe('field');", "the map: expected \"field\" not to be \"field\""),
        ("\nexpect({ a: 1 }).toMatchObject({ a: 2 });", "to match object"),
        ("\nexpect(undefined).toBeLessThan(1);", "expected undefined to be less than 1"),
        ("\nawait world.until(() => ann.map === 'hall', { seconds: 2 });", "had not come true after 2 s"),
        ("\nawait ann.walkTo([20, 6, 0]);", "there is no way on foot: Ann is at"),
        ("\nawait ann.interact();", "nothing with a prompt is within reach"),
        ("\nawait ann.press('zip');", "did you mean `zap`?"),
        ("\nwhile (true) {}", "ran for too long"),
    ] {
        let problem = outcome("", &[("maps/field.toml", &walled)], body, 1).problem.unwrap();
        assert!(
            problem.cause.contains(cause) && (&*problem.file, problem.line()) == ("it.test.ts", Some(2)),
            "{problem}"
        );
    }
    let problem = outcome("", &[], "await new Promise(() => {});", 1).problem.unwrap();
    assert!(problem.cause.contains("had not ended after 600 s"), "{problem}");
}

#[test]
fn a_failure_of_the_maps_script_fails_the_test() {
    let problem = outcome("\nafter(2, () => map.missing());", &[], "await world.wait(3);", 1).problem.unwrap();
    assert_eq!((&*problem.file, problem.line()), ("main.ts", Some(2)));
}

#[test]
fn a_seed_plays_the_same_way_every_time() {
    let script = "const crab = map.spawn('crab', [0, 0], { radius: 9 }); crab.wander(); every(1, () => console.log(Math.random(), Date.now()));";
    let story = |seed| {
        outcome(
            script,
            &[],
            "await ann.walkTo(ann.entities('crab')[0]); await world.wait(5); console.log(ann, Math.random());",
            seed,
        )
        .log
    };
    assert_eq!((story(1) == story(1), story(1) == story(2), story(1).len() > 5), (true, false, true));
}
