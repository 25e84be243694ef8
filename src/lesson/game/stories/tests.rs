use super::*;
use crate::analysis::simulate::story::story;
use crate::base::work::finish;
use crate::engine::CompiledScenario;
use crate::engine::simulation::{Ending, Simulator};
use crate::engine::tests::scenario;

fn every_case() -> impl Iterator<Item = Case> {
    let cases = |request| (0..6).map(move |variant| Case { request, account: 3107, order: 8812, variant });
    SHOP.requests.iter().flat_map(cases)
}

fn every_set_of_slips() -> impl Iterator<Item = Vec<usize>> {
    (0..1 << STEPS.len()).map(|bits: u32| (0..STEPS.len()).filter(|step| bits >> step & 1 == 1).collect())
}

fn dollars(text: &str) -> Vec<i64> {
    let amount = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap();
    text.split('$').skip(1).map(amount).collect()
}

/// Works out a written sum, such as `($48 + $36) / 2`.
fn work_out(sum: &str) -> i64 {
    let amounts = dollars(sum);
    let taken_off = if sum.contains(" - ") { 2 * amounts.last().unwrap() } else { 0 };
    let total = amounts.iter().sum::<i64>() - taken_off;
    assert!(!sum.ends_with("/ 2") || total % 2 == 0, "{sum} leaves cents");
    if sum.ends_with("/ 2") { total / 2 } else { total }
}

/// What a rule or a decision does to a price.
fn apply(words: &str, price: i64) -> i64 {
    let extra: i64 = dollars(words).iter().sum();
    (if words.contains("half") { price / 2 } else { price }) + if words.contains("less") { -extra } else { extra }
}

/// The steps that a careful reader faults. They have the lines, and understand the request's kind and item.
fn read(run: &ToldRun, kind: &str, item: &str) -> Vec<usize> {
    let [classified, customer, order, policy, decision, sum, payment, reply] =
        std::array::from_fn(|step| run.lines[step].text.as_str());
    let account = &customer["account ".len()..][..4];
    let (order_number, items) = order.split_once(": ").unwrap();
    let is_refunded = |listed: &&str| {
        decision.contains("the whole order")
            || decision.contains(&format!("the {}", listed.split(" $").next().unwrap()))
    };
    let refunded: Vec<_> = items.split(", ").filter(is_refunded).collect();
    let price = refunded.iter().flat_map(|listed| dollars(listed)).sum();
    let (policy_kind, rule) = policy.split_once(": ").unwrap();
    let (written, total) = sum.split_once(" = ").unwrap();
    assert_eq!(work_out(written), apply(decision, price), "{run:?}");
    assert!(payment.ends_with(account) && dollars(payment)[0] > 0, "{run:?}");
    let follows = [
        classified == kind,
        run.request.starts_with(&format!("Account {account}")),
        run.request.contains(order_number),
        policy_kind == classified,
        refunded.len() == 1 && refunded[0].starts_with(item) && apply(decision, price) == apply(rule, price),
        dollars(total) == [work_out(written)],
        dollars(payment) == dollars(total),
        dollars(reply) == dollars(payment),
    ];
    (0..STEPS.len()).filter(|step| !follows[*step]).collect()
}

#[test]
fn a_reader_who_checks_the_sums_finds_every_slip_and_no_other() {
    for case in every_case() {
        let (item, _) = &case.request.order[0];
        assert!(case.request.text.contains(item), "{}", case.request.text);
        for slipped in every_set_of_slips() {
            let run = case.tell(&slipped);
            assert_eq!(read(&run, &case.request.kind, item), slipped, "{run:#?}");
            assert!(run.request.len() <= 76, "{}", run.request);
            for (step, line) in run.lines.iter().enumerate() {
                assert_eq!(line.fault.is_some(), slipped.contains(&step));
                assert!(line.text.len() <= 64 && line.fault.as_ref().is_none_or(|fault| fault.len() <= 76), "{line:?}");
            }
        }
    }
}

#[test]
fn any_one_slip_changes_what_the_customer_is_paid_or_told() {
    for case in every_case() {
        let outcome = |slipped: &[usize]| -> Vec<_> {
            case.tell(slipped).lines.into_iter().skip(STEPS.len() - 2).map(|line| line.text).collect()
        };
        for (step, name) in STEPS.iter().enumerate() {
            assert_ne!(outcome(&[step]), outcome(&[]), "{}: {name}", case.request.text);
        }
    }
}

#[test]
fn every_request_comes_up_and_the_new_kind_only_when_asked_for() {
    for (is_new_kind, count) in [(false, 14), (true, 4)] {
        let mut texts = std::collections::BTreeSet::new();
        for case in (0..300).map(|number| Case::draw(number, is_new_kind)) {
            assert_eq!(case.request.kind == "unwanted renewal", is_new_kind);
            assert!(transposed(case.order) != case.order && transposed(case.account) != case.account);
            texts.insert(&case.request.text);
        }
        assert_eq!(texts.len(), count);
    }
}

#[test]
fn a_simulated_run_of_support_desk_is_told_in_the_words_of_its_request() {
    let told = |words: &str, number| {
        let compiled = CompiledScenario::new(scenario(words));
        let mut story = finish(story(&compiled, &Simulator::new(&compiled, 1), number));
        retell(&mut story, &compiled.scenario, number);
        story
    };
    for number in 0..40 {
        let story = told("support-desk control-flow", number);
        let right = tell(number, &[], false);
        assert_eq!(story.lines[0].1, right.request);
        let has_line = |line: &ToldLine| story.lines.iter().any(|(_, text)| text.ends_with(&line.text));
        if story.run.ending == Ending::Success {
            assert!(right.lines.iter().all(has_line), "{:?}", story.lines);
        }
    }
    let wrong = (0..).map(|number| told("support-desk", number)).find(|story| story.run.ending == Ending::Silent);
    assert!(wrong.unwrap().fault().unwrap().contains(" (wrong"));
    assert_eq!(told("ten-agents", 0).note, None);
}
