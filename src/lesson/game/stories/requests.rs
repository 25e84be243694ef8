//! The built-in refund requests and the shop's policies.

use std::sync::LazyLock;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::base::SourceText;
use crate::lesson::tolerant;

/// An item's name, and its price in dollars.
pub type Item = (String, i64);

#[derive(Debug, Deserialize)]
pub struct Policy {
    /// The kind of request that it is for.
    pub kind: String,
    pub rule: String,
    /// The rule applied to `{goods}`.
    pub decision: String,
    #[serde(default)]
    pub is_half: bool,
    #[serde(default)]
    plus: u32,
    #[serde(default)]
    less: u32,
    /// Whether its requests come only once the world has changed.
    #[serde(default)]
    pub is_new: bool,
}

#[derive(Debug, Deserialize)]
pub struct Request {
    pub text: String,
    pub kind: String,
    pub wrong_kind: String,
    pub wrong_policy: String,
    /// The item that the request is about, and one other.
    #[serde(deserialize_with = "two_items")]
    pub order: [Item; 2],
    #[serde(deserialize_with = "two_items")]
    pub wrong_order: [Item; 2],
    pub reply: String,
}

#[derive(Debug, Deserialize)]
pub struct Shop {
    #[serde(rename = "policy")]
    pub policies: Vec<Policy>,
    #[serde(rename = "request")]
    pub requests: Vec<Request>,
}

pub static SHOP: LazyLock<Shop> = LazyLock::new(|| {
    let source = SourceText::new("requests.toml", include_str!("../../../../presets/game/requests.toml"));
    let shop = source.toml().and_then(|document| tolerant::read(&source, document.as_table()));
    shop.expect("the built-in requests are valid")
});

impl Shop {
    pub fn policy(&self, kind: &str) -> &Policy {
        self.policies.iter().find(|policy| policy.kind == kind).expect("each kind of request has a policy")
    }
}

impl Policy {
    /// The dollars that it adds to the price.
    pub fn extra(&self) -> i64 {
        i64::from(self.plus) - i64::from(self.less)
    }
}

/// Reads `kettle $48, toaster $36`.
fn two_items<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[Item; 2], D::Error> {
    let item = |text: &str| {
        let (name, price) = text.split_once(" $")?;
        Some((name.to_string(), price.parse().ok()?))
    };
    let text = String::deserialize(deserializer)?;
    let items = text.split_once(", ").and_then(|(first, second)| Some([item(first)?, item(second)?]));
    items.ok_or_else(|| D::Error::custom("expected two items with their prices"))
}
