//! A run of `support-desk` told in words: a refund request, and one line for each step.
//!
//! Each step works from what the steps before it found. So a slip carries through to the reply, and the only lines that
//! do not follow from those above them are the lines that slipped.

mod requests;
mod retell;
#[cfg(test)]
mod tests;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use requests::{Item, Policy, Request, SHOP};
pub use retell::retell;

pub const STEPS: [&str; 8] =
    ["classify", "identify", "find order", "read policy", "decide", "compute", "refund", "reply"];
pub const MADE_UP: &str = "The requests are made up.";

#[derive(Clone, Debug, PartialEq)]
pub struct ToldRun {
    /// Who asked, and what they wrote.
    pub request: String,
    pub lines: Vec<ToldLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToldLine {
    pub step: &'static str,
    pub text: String,
    /// What is wrong with the line, if its step slipped.
    pub fault: Option<String>,
}

/// What a run's number settles, whichever steps slip.
struct Case {
    request: &'static Request,
    account: u32,
    order: u32,
    /// It chooses among the ways in which a step can slip.
    variant: usize,
}

/// What the agent has decided to refund, and on what terms.
struct Decision<'a> {
    goods: String,
    prices: Vec<i64>,
    terms: &'a Policy,
}

/// The lines so far.
struct Telling<'a> {
    slipped: &'a [usize],
    lines: Vec<ToldLine>,
}

/// Tells the run with this number. `slipped` holds the places, among [`STEPS`], of the steps that went wrong.
pub fn tell(number: u64, slipped: &[usize], is_new_kind: bool) -> ToldRun {
    Case::draw(number, is_new_kind).tell(slipped)
}

impl Case {
    fn draw(number: u64, is_new_kind: bool) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(number);
        let is_of_kind = |request: &&Request| SHOP.policy(&request.kind).is_new == is_new_kind;
        let requests: Vec<_> = SHOP.requests.iter().filter(is_of_kind).collect();
        let request = requests[rng.random_range(0..requests.len() as u32) as usize];
        let variant = rng.random_range(0..6u32) as usize;
        Self { request, variant, account: reference_number(&mut rng), order: reference_number(&mut rng) }
    }

    fn tell(&self, slipped: &[usize]) -> ToldRun {
        let mut telling = Telling { slipped, lines: Vec::new() };
        let kind = self.classify(&mut telling);
        let account = self.identify(&mut telling);
        let items = self.find_order(&mut telling);
        let policy = self.read_policy(&mut telling, kind);
        let decision = self.decide(&mut telling, items, policy);
        let total = self.compute(&mut telling, &decision);
        let paid = self.refund(&mut telling, total, account);
        self.reply(&mut telling, paid, items);
        let text = self.request.text.replace("{order}", &self.order.to_string());
        ToldRun { request: format!("Account {}: \"{text}\"", self.account), lines: telling.lines }
    }

    fn classify(&self, telling: &mut Telling) -> &'static str {
        let Request { kind: right, wrong_kind: wrong, .. } = self.request;
        let kind = if telling.slips() { wrong } else { right };
        telling.add(kind.clone(), format!("This is a case of \"{right}\", not \"{wrong}\"."));
        kind
    }

    fn identify(&self, telling: &mut Telling) -> u32 {
        let account = if telling.slips() { transposed(self.account) } else { self.account };
        let fault = format!("Account {} asked, and account {account} got the money.", self.account);
        telling.add(format!("account {account}, a customer for {} years", 2 + account % 7), fault);
        account
    }

    fn find_order(&self, telling: &mut Telling) -> &'static [Item; 2] {
        let (order, items) = match telling.slips() {
            true => (transposed(self.order), &self.request.wrong_order),
            false => (self.order, &self.request.order),
        };
        // In the order of the alphabet, so that an item's place gives nothing away.
        let mut listed = items.each_ref().map(|(name, price)| format!("{name} ${price}"));
        listed.sort();
        let fault = format!("The customer asked about order {}, not {order}.", self.order);
        telling.add(format!("{order}: {}", listed.join(", ")), fault);
        items
    }

    fn read_policy(&self, telling: &mut Telling, kind: &str) -> &'static Policy {
        let policy = SHOP.policy(if telling.slips() { &self.request.wrong_policy } else { kind });
        let fault = format!("It read the policy for \"{}\", not \"{kind}\".", policy.kind);
        telling.add(format!("{}: {}", policy.kind, policy.rule), fault);
        policy
    }

    fn decide(&self, telling: &mut Telling, items: &[Item; 2], policy: &'static Policy) -> Decision<'static> {
        let [(item, price), (other, other_price)] = items;
        let right = Decision { goods: format!("the {item}"), prices: vec![*price], terms: policy };
        let has_terms = policy.is_half || policy.extra() != 0;
        let (decision, fault) = match self.variant % 3 {
            _ if !telling.slips() => (right, String::new()),
            0 if has_terms => (
                Decision { terms: SHOP.policy("damaged item"), ..right },
                format!("The policy says to {}.", policy.rule),
            ),
            1 => (
                Decision { goods: format!("the {other}"), prices: vec![*other_price], ..right },
                format!("The refund should be for the {item}, not the {other}."),
            ),
            _ => (
                Decision { goods: "the whole order".into(), prices: vec![*price, *other_price], ..right },
                format!("The refund should be for the {item} alone, without the {other}."),
            ),
        };
        telling.add(decision.terms.decision.replace("{goods}", &decision.goods), fault);
        decision
    }

    fn compute(&self, telling: &mut Telling, decision: &Decision) -> i64 {
        let (sum, right) = decision.sum();
        let error = if self.variant < 3 || right <= 20 { 10 } else { -10 };
        let total = if telling.slips() { right + error } else { right };
        telling.add(format!("{sum} = ${total}"), format!("That comes to ${right}, not ${total}."));
        total
    }

    fn refund(&self, telling: &mut Telling, total: i64, account: u32) -> i64 {
        let swapped = i64::from(transposed(total as u32));
        let wrong = if swapped != total && swapped >= 10 { swapped } else { 2 * total };
        let paid = if telling.slips() { wrong } else { total };
        telling.add(format!("paid ${paid} to account {account}"), format!("It worked out ${total}, and paid ${paid}."));
        paid
    }

    fn reply(&self, telling: &mut Telling, paid: i64, [(_, price), (_, other_price)]: &[Item; 2]) {
        let wrong = if paid == *price { price + other_price } else { *price };
        let told = if telling.slips() { wrong } else { paid };
        let text = self.request.reply.replace("{amount}", &format!("${told}"));
        telling.add(format!("\"{text}\""), format!("It paid ${paid}, and told the customer ${told}."));
    }
}

impl Decision<'_> {
    /// The sum as it is written, and what it comes to.
    fn sum(&self) -> (String, i64) {
        let price: i64 = self.prices.iter().sum();
        let prices = self.prices.iter().map(|price| format!("${price}")).collect::<Vec<_>>().join(" + ");
        let is_one_item = self.prices.len() == 1;
        let (sum, total) = match (self.terms.is_half, is_one_item) {
            (true, true) => (format!("{prices} / 2"), price / 2),
            (true, false) => (format!("({prices}) / 2"), price / 2),
            (false, true) if self.terms.extra() == 0 => (format!("1 x {prices}"), price),
            (false, _) => (prices, price),
        };
        let sum = match self.terms.extra() {
            0 => sum,
            extra @ 1.. => format!("{sum} + ${extra}"),
            extra => format!("{sum} - ${}", -extra),
        };
        (sum, total + self.terms.extra())
    }
}

impl Telling<'_> {
    /// Whether the next step slips.
    fn slips(&self) -> bool {
        self.slipped.contains(&self.lines.len())
    }

    /// Adds the next step's line. The fault is kept only if that step slips.
    fn add(&mut self, text: String, fault: String) {
        let fault = self.slips().then_some(fault);
        self.lines.push(ToldLine { step: STEPS[self.lines.len()], text, fault });
    }
}

/// Four digits, of which the last two differ.
fn reference_number(rng: &mut Xoshiro256PlusPlus) -> u32 {
    let tens: u32 = rng.random_range(0..10);
    let units = (tens + rng.random_range(1..10u32)) % 10;
    100 * rng.random_range(10..100u32) + 10 * tens + units
}

/// The number with its last two digits swapped.
fn transposed(number: u32) -> u32 {
    number / 100 * 100 + number % 10 * 10 + number / 10 % 10
}
