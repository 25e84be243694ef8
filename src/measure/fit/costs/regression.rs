//! A model's prices, read off the tokens and dollars of its calls.

use std::array::from_fn;

use crate::measure::runs::Call;
use crate::scenario::Prices;

/// The share of the input price that a cached token is taken to save, where dollars do not show it.
pub const USUAL_CACHE_DISCOUNT: f64 = 0.9;
/// Prices explain the calls if they miss a call's dollars by less than this share, on the whole.
const MOST_MISS: f64 = 0.05;

/// One number each for plain input, cached input and output.
type ByKind = [f64; 3];

/// Dollars for a million tokens.
#[derive(Clone, Copy, Debug)]
pub struct TokenPrices {
    pub input: f64,
    pub output: f64,
    /// Nothing where the calls do not show it.
    pub cache_discount: Option<f64>,
}

/// The sums that least squares needs, over the calls that state both tokens and dollars.
#[derive(Clone, Debug, Default)]
pub struct PriceRegression {
    tokens_by_tokens: [ByKind; 3],
    tokens_by_dollars: ByKind,
    squared_dollars: f64,
    tokens: ByKind,
    dollars: f64,
}

fn dot(one: ByKind, other: ByKind) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

impl PriceRegression {
    pub fn add(&mut self, call: &Call) {
        let usage = call.usage;
        let (Some(input), Some(output), Some(dollars)) = (usage.input_tokens, usage.output_tokens, call.dollars())
        else {
            return;
        };
        let cached = usage.cache_read_tokens.unwrap_or(0).min(input);
        let tokens = [input - cached, cached, output].map(|tokens| f64::from(tokens) / 1e6);
        for (kind, &own) in tokens.iter().enumerate() {
            self.tokens_by_tokens[kind] = from_fn(|other| self.tokens_by_tokens[kind][other] + own * tokens[other]);
            self.tokens_by_dollars[kind] += own * dollars;
            self.tokens[kind] += own;
        }
        self.squared_dollars += dollars * dollars;
        self.dollars += dollars;
    }

    pub fn cached_tokens(&self) -> f64 {
        self.tokens[1]
    }

    /// The sum, over the calls, of the product of what two lists of prices make of a call.
    fn product(&self, one: ByKind, other: ByKind) -> f64 {
        dot(one, self.tokens_by_tokens.map(|row| dot(row, other)))
    }

    /// The mix of these lists of prices that comes nearest to the dollars, if the calls can tell the lists apart and
    /// the mix explains them.
    fn best_mix(&self, lists: &[ByKind]) -> Option<ByKind> {
        let mut independent: Vec<ByKind> = Vec::new();
        let mut prices = [0.0; 3];
        for &list in lists {
            let mut own = list;
            for &earlier in &independent {
                let shared = self.product(own, earlier) / self.product(earlier, earlier);
                own = from_fn(|kind| own[kind] - shared * earlier[kind]);
            }
            let size = self.product(own, own);
            if size <= 1e-6 * self.product(list, list) {
                return None;
            }
            let weight = dot(own, self.tokens_by_dollars) / size;
            prices = from_fn(|kind| prices[kind] + weight * own[kind]);
            independent.push(own);
        }
        let missed = self.squared_dollars - dot(prices, self.tokens_by_dollars);
        let [input, cached, output] = prices;
        let is_believable = input > 0.0 && output > 0.0 && (-1e-3..=1.001).contains(&(cached / input));
        (is_believable && missed <= MOST_MISS.powi(2) * self.squared_dollars).then_some(prices)
    }

    /// Where the calls cannot tell the prices apart, these keep their usual proportions.
    pub fn rates(&self) -> Option<TokenPrices> {
        const OUTPUT: ByKind = [0.0, 0.0, 1.0];
        let usual_cached = 1.0 - USUAL_CACHE_DISCOUNT;
        if let Some([input, cached, output]) = self.best_mix(&[[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], OUTPUT]) {
            return Some(TokenPrices { input, output, cache_discount: Some((1.0 - cached / input).clamp(0.0, 1.0)) });
        }
        if let Some([input, _, output]) = self.best_mix(&[[1.0, usual_cached, 0.0], OUTPUT]) {
            return Some(TokenPrices { input, output, cache_discount: None });
        }
        let Prices { input_per_million: input, output_per_million: output, .. } = Prices::default();
        let at_usual_prices = dot(self.tokens, [input, usual_cached * input, output]);
        let factor = (at_usual_prices > 0.0).then(|| self.dollars / at_usual_prices)?;
        Some(TokenPrices { input: factor * input, output: factor * output, cache_discount: None })
    }
}
