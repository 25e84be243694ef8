//! One link opened: state → F → action → observation → U, with the selected lever marked.

use ratatui::layout::Rect;

use crate::analysis::explain::reasons;
use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::engine::{Cause, Role, RunPath};
use crate::lesson::LessonPane;
use crate::scenario::{Field, Strategy, fields};
use crate::ui::board::BoardView;
use crate::ui::canvas::{Canvas, padded, split_bottom, split_top};
use crate::ui::context::Context;

const AGAIN: &str = "↺ again";

/// One component of a link, such as its state or its action.
struct Component {
    name: &'static str,
    setting: String,
    /// Its factor on the odds of an error.
    factor: Option<f64>,
    /// The levers that act here.
    levers: Vec<&'static Field>,
}

impl Component {
    /// A component with no factor of its own.
    fn new(name: &'static str, setting: impl Into<String>, levers: &[&'static Field]) -> Self {
        Self { name, setting: setting.into(), factor: None, levers: levers.to_vec() }
    }
}

/// The components of one link of the board's chain.
fn components(path: RunPath, index: usize) -> Vec<Component> {
    let strategy = &path.chain.strategy;
    let role = path.chain.links[index].role;
    let Some(detail) = path.chain.block_of(index).detail.filter(|_| role == Role::Step) else {
        return if role == Role::Route { route_components() } else { handoff_components(strategy) };
    };
    if !path.chain.links[index].calls_model {
        return tool_components(path, index);
    }
    let with_factor = |component: Component, causes: &[Cause]| {
        let factor = causes.iter().map(|cause| detail.factor(*cause)).product();
        Component { factor: Some(factor), ..component }
    };
    let history = path.scenario.assumptions.update(strategy.update).history(detail.held);
    let state = format!("θ {} + {} of history", strategy.prompt.word(), words::amount(history));
    let action = format!("one of A: {}, via MCP", plural(detail.tools.into(), "tool"));
    let update = format!("{}: the next state", strategy.update.word());
    let inference_levers = [&fields::STRATEGY_INFERENCE, &fields::STRATEGY_MODEL, &fields::STRATEGY_FINE_TUNED];
    let inference = if path.scenario.uses_models() {
        format!("{}, on {}", detail.inference.word(), detail.model)
    } else {
        detail.inference.word().into()
    };
    let observation =
        failure(path, index).map_or("what the tool returns".into(), |failure| format!("a result; {failure}"));
    let turns = path.scenario.task.steps.list().get(detail.entry as usize).and_then(|step| step.turns());
    let again = turns.map(|turns| {
        Component::new(AGAIN, format!("about {} turns, at most {}", words::amount(turns.median), turns.most), &[])
    });
    let action_levers = [&fields::STRATEGY_PARTITION, &fields::STRATEGY_PARTS, &fields::STRATEGY_TOPOLOGY];
    let mut components = vec![
        with_factor(Component::new("state s", state, &[&fields::STRATEGY_PROMPT]), &[Cause::Prompt, Cause::History]),
        with_factor(
            Component::new("F infers", inference, &inference_levers),
            &[Cause::Inference, Cause::Model, Cause::FineTuning],
        ),
        with_factor(
            Component::new("action a", action, &action_levers),
            &[Cause::Tools, Cause::Review, Cause::Partition, Cause::Collaboration],
        ),
        Component::new("observation", observation, &[]),
        with_factor(
            Component::new("U updates", update, &[&fields::STRATEGY_UPDATE]),
            &[Cause::LostDetail, Cause::Update],
        ),
    ];
    components.extend(again);
    components
}

/// How often one execution fails loudly, if it ever does.
fn failure(path: RunPath, link: usize) -> Option<String> {
    let repetition = path.chain.repetition(link).filter(|repetition| repetition.fails > 0.0)?;
    let resent = match repetition.fail_retries {
        0 => String::new(),
        times => format!(", resent up to {}", plural(times.into(), "time")),
    };
    Some(format!("{} fail{resent}", words::percent(repetition.fails)))
}

fn tool_components(path: RunPath, link: usize) -> Vec<Component> {
    vec![
        Component::new("call", "no model runs, so no factor applies", &[]),
        Component::new("tool", failure(path, link).unwrap_or("always answers".into()), &[]),
        Component::new("observation", "its result joins the history", &[]),
    ]
}

fn route_components() -> Vec<Component> {
    let levers = [&fields::STRATEGY_PARTITION, &fields::STRATEGY_PARTS];
    vec![
        Component::new("request", "reaches a junction", &[]),
        Component::new("route", "fails if no path was drawn for it", &levers),
    ]
}

fn handoff_components(strategy: &Strategy) -> Vec<Component> {
    let probing = format!("is probed over A2A: {}", plural(strategy.rounds.into(), "round"));
    vec![
        Component::new("sender", "drafts a context c", &[&fields::STRATEGY_PARTITION, &fields::STRATEGY_TOPOLOGY]),
        Component::new("receiver", probing, &[&fields::STRATEGY_ROUNDS]),
        Component::new("sender", "redrafts on an objection", &[&fields::STRATEGY_ROUNDS]),
    ]
}

/// Lists the components down the middle of the area, with arrows between them.
fn draw_components(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context, components: &[Component]) {
    let theme = canvas.theme;
    let selected = board.lever(context).and_then(|lever| lever.key());
    let spacing = if area.height > 2 * components.len() as u16 { 2 } else { 1 };
    let rows = spacing * (components.len() as u16 - 1) + 1;
    let (_, body) = split_top(area, area.height.saturating_sub(rows) / 2);
    for (place, component) in (0..).zip(components) {
        let is_marked = selected.is_some_and(|key| component.levers.iter().any(|lever| key.is(lever)));
        let mut writer = canvas.line(body, place * spacing);
        if let Some(factor) = component.factor.filter(|_| !context.is_masked) {
            let style = if (factor - 1.0).abs() < 0.005 { theme.dim() } else { theme.verdict(factor < 1.0) };
            writer.right(&format!(" {}", reasons::factor(factor)), style);
        }
        writer.put(if place > 0 && spacing == 1 { "↓" } else { " " }, theme.faint());
        writer.cell(&format!(" {} ", component.name), 14, if is_marked { theme.selected() } else { theme.strong() });
        writer.put(&component.setting, theme.plain());
        if place > 0 && spacing == 2 {
            canvas.line(body, 2 * place - 1).at(4).put("↓", theme.faint());
        }
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let theme = canvas.theme;
    let solved = context.solved();
    let selected = context.selected_link();
    let (path, index) = solved.link_at(selected);
    let title = format!("Inside {}", solved.name_of(selected));
    let inner = padded(canvas.pane(area, &title, context.focus() == Some(LessonPane::Link)));
    let mut components = components(path, index);
    let (list, foot) = split_bottom(inner, u16::from(!context.is_masked));
    if components.len() > list.height.into() {
        // The observation has no factor, so it is the first to give way.
        components.retain(|component| component.name != "observation");
    }
    // Next, a loop's turns move down beside the result.
    let is_crowded = components.len() > list.height.into();
    let turns = components.pop_if(|component| is_crowded && component.name == AGAIN);
    draw_components(canvas, list, board, context, &components);
    if !context.is_masked {
        let link = &path.chain.links[index];
        let detail = path.chain.block_of(index).detail.filter(|_| link.role == Role::Step);
        let result = format!(" {} right ", words::fine_percent(link.accuracy));
        let base = detail.map(|detail| words::fine_percent(detail.base_accuracy.get()));
        let is_loop = path.chain.repetition(index).is_some_and(|repetition| repetition.mean_turns > 1.0);
        let long = match base {
            Some(base) if is_loop => format!(" {base} a turn, before the factors → all turns{result}"),
            Some(base) if link.calls_model => format!(" × the odds of an error: {base} →{result}"),
            _ => result.clone(),
        };
        let turns = turns.map_or(String::new(), |component| format!(" ↺ {}:", component.setting));
        let versions = [format!("{turns}{long}"), format!("{turns}{result}"), result];
        canvas.line(foot, 0).put_best(&versions, theme.strong());
    }
}
