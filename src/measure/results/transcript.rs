//! A trial's list of messages, counted as it streams past. None of their text is kept.

use crate::base::Result;
use crate::measure::input::json::JsonReader;

/// The keys under which τ-bench, τ²-bench and Inspect keep a trial's messages.
pub const LISTS: [&str; 2] = ["traj", "messages"];

/// The agent's own messages.
#[derive(Clone, Copy, Debug, Default)]
pub struct Transcript {
    messages: u32,
    /// How many of them say what they used.
    metered: u32,
    input_tokens: f64,
    output_tokens: f64,
}

#[derive(Default)]
struct Message {
    is_by_agent: bool,
    /// Whether it was part of the prompt, as an example is.
    is_given: bool,
    input_tokens: Option<f64>,
    output_tokens: Option<f64>,
}

impl Message {
    fn member(&mut self, reader: &mut JsonReader, name: &str) -> Result<()> {
        match (name, reader.peek()?) {
            ("usage", Some(b'{')) => {
                return reader.members(|reader, inner| match inner.as_str() {
                    "prompt_tokens" | "completion_tokens" => self.member(reader, &inner),
                    _ => reader.skip(),
                });
            }
            (_, Some(b'{' | b'[')) => reader.skip()?,
            ("role", _) => self.is_by_agent = reader.scalar()? == "assistant",
            ("source", _) => self.is_given = reader.scalar()? == "input",
            ("prompt_tokens", _) => self.input_tokens = reader.scalar()?.parse().ok(),
            ("completion_tokens", _) => self.output_tokens = reader.scalar()?.parse().ok(),
            _ => reader.skip()?,
        }
        Ok(())
    }
}

impl Transcript {
    pub fn read(reader: &mut JsonReader) -> Result<Self> {
        let mut transcript = Self::default();
        reader.items(|reader| {
            if reader.peek()? != Some(b'{') {
                return reader.skip();
            }
            let mut message = Message::default();
            reader.members(|reader, name| message.member(reader, &name))?;
            transcript.add(&message);
            Ok(())
        })?;
        Ok(transcript)
    }

    fn add(&mut self, message: &Message) {
        if !message.is_by_agent || message.is_given {
            return;
        }
        self.messages += 1;
        if let (Some(input @ 0.0..), Some(output @ 0.0..)) = (message.input_tokens, message.output_tokens) {
            self.metered += 1;
            self.input_tokens += input;
            self.output_tokens += output;
        }
    }

    /// The calls of the model. Where messages say what they used, one that does not is a fixed greeting.
    pub fn turns(self) -> Option<f64> {
        [self.metered, self.messages].into_iter().find(|count| *count > 0).map(f64::from)
    }

    pub fn input_tokens(self) -> Option<f64> {
        (self.metered > 0).then_some(self.input_tokens)
    }

    pub fn output_tokens(self) -> Option<f64> {
        (self.metered > 0).then_some(self.output_tokens)
    }
}
