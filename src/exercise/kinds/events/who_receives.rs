//! Asks which agents receive an event that is emitted in a space of a holarchy.

use std::collections::BTreeSet;

use crate::document::DiagramBox;
use crate::exercise::prelude::*;
use crate::model::units::events::{EventSpace, Holarchy, ParentForest};

const OMITS_OWNER: MistakeKind = MistakeKind::new(
    "forgets-owner",
    "leaving an agent out of its own inner context",
);
const OMITS_SENDER: MistakeKind = MistakeKind::new("forgets-sender", "leaving out the sender");
const OMITS_EXTERNAL_MEMBERS: MistakeKind = MistakeKind::new(
    "forgets-joiners",
    "leaving out agents that have joined a context",
);
const INCLUDES_DESCENDANTS: MistakeKind = MistakeKind::new(
    "reaches-all-inside",
    "letting an event reach the sub-agents of a member",
);
const USES_WRONG_CONTEXT: MistakeKind = MistakeKind::new(
    "inner-or-default",
    "mixing up an agent's inner and default contexts",
);
const EVERY_SPACE_AS_DEFAULT: MistakeKind = MistakeKind::new(
    "every-space-is-default",
    "putting all of a context's members in each of its spaces",
);

const AGENT_COUNT: usize = 7;
/// The first agents are the holons, which contain others: the root and its two children.
const HOLON_COUNT: usize = 3;
const AGENT_NAMES: [[&str; AGENT_COUNT]; 3] = [
    ["Port", "Dock", "Yard", "Crane", "Tug", "Gate", "Van"],
    ["Farm", "Barn", "Field", "Pump", "Drone", "Plough", "Silo"],
    ["Base", "Lab", "Fleet", "Rover", "Probe", "Drill", "Mast"],
];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct WhoReceivesConfig {
    /// Agents join external contexts.
    joins: bool,
    /// A second event goes to a space that is not the default one.
    other_space: bool,
}

impl QuestionKind for WhoReceivesConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "who-receives",
        topic_id: "events",
        title: "Who gets an event",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context)?.build_question())
    }
}

/// Each agent is an index into `names`.
struct Problem {
    names: [&'static str; AGENT_COUNT],
    holarchy: Holarchy,
    /// The agent in whose inner context the event is emitted.
    owner: usize,
    /// The agents that have joined that context from outside.
    external_members: Vec<usize>,
    /// Every member of that context's default space.
    receivers: BTreeSet<usize>,
    sender: usize,
    /// The members of the context's second space, if it has one. The first emits an event there.
    second_space_members: Option<Vec<usize>>,
}

impl Problem {
    fn generate(
        config: &WhoReceivesConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let names = context.rng.choose_from_array(AGENT_NAMES);
        let parent_agents = generate_agent_hierarchy(context.rng);
        let owner = context.rng.random_index(HOLON_COUNT);
        let external_memberships = if config.joins {
            generate_external_context_memberships(&parent_agents, owner, context)?
        } else {
            Vec::new()
        };
        let has_empty_holon =
            (0..HOLON_COUNT).any(|holon| parent_agents.children(Some(holon)).next().is_none());
        context.retry_unless(!has_empty_holon)?;
        let holarchy = Holarchy {
            parent_agents,
            external_memberships,
        };
        let receivers = holarchy.find_event_receivers(&EventSpace::Default(owner));
        let sender = context.choose_item(receivers.iter().copied(), "a sender")?;
        let second_space_members = config
            .other_space
            .then(|| context.rng.choose_multiple(2, receivers.iter().copied()));
        Ok(Self {
            names,
            external_members: holarchy.iter_external_context_members(owner).collect(),
            holarchy,
            owner,
            receivers,
            sender,
            second_space_members,
        })
    }

    fn build_question(&self) -> Question {
        Question::from_parts(self.build_statement(), self.build_parts())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Find whose inner context it is. Then list that context's members, and go \
                no deeper.",
            )
    }

    fn build_statement(&self) -> Document {
        let memberships = self
            .holarchy
            .external_memberships
            .iter()
            .map(|&(member, owner)| {
                text!(
                    "{} has joined the inner context of {}.",
                    self.format_agent(member),
                    self.format_agent(owner)
                )
            });
        Document::from(
            "An agent's default context is the inner context of the one that directly \
            holds it. An event reaches all who are in its space, its sender too, and nobody \
            passes it on.",
        )
        .with_figure(Figure::BoxDiagram(vec![
            self.build_sub_agent_diagram_boxes(None),
        ]))
        .with_paragraph(Text::join(memberships, " "))
    }

    fn build_sub_agent_diagram_boxes(&self, parent: Option<usize>) -> Vec<DiagramBox> {
        let children = self.holarchy.parent_agents.children(parent);
        children
            .map(|agent| DiagramBox {
                title: self
                    .format_agent(agent)
                    .with_highlight_id(HighlightId::from_key(agent)),
                lines: Vec::new(),
                children: self.build_sub_agent_diagram_boxes(Some(agent)),
            })
            .collect()
    }

    fn build_parts(&self) -> Vec<Part> {
        let mut parts = vec![self.build_default_space_part()];
        if let Some(members) = &self.second_space_members {
            parts.push(self.build_second_space_part(members));
        }
        parts
    }

    fn build_default_space_part(&self) -> Part {
        let context_description = if self.sender == self.owner {
            text!("its own inner context")
        } else if self.external_members.contains(&self.sender) {
            text!("the inner context of {}", self.format_agent(self.owner))
        } else {
            text!("its default context")
        };
        let text = text!(
            "{} emits an event in the default space of {}. Who gets it?",
            self.format_agent(self.sender),
            context_description
        );
        AnswerPrompt::set("receivers", text, &self.names, self.receivers.clone())
            .with_known_wrong_answers(self.list_mistakes())
            .into()
    }

    fn build_second_space_part(&self, members: &[usize]) -> Part {
        let member_names = members.iter().map(|&agent| self.format_agent(agent));
        let text = text!(
            "The inner context of {} has a second space, in which {} have registered. {} emits an \
             event there. Who gets it?",
            self.format_agent(self.owner),
            Text::join_with_conjunction(member_names, "and"),
            self.format_agent(members[0])
        );
        let mistakes = [
            EVERY_SPACE_AS_DEFAULT.into_known_wrong_answer(
                AnswerValue::Set(self.receivers.clone()),
                "Only the default space holds every member. Any other holds just those who \
                 register.",
            ),
            OMITS_SENDER.into_known_wrong_answer(
                AnswerValue::from_set_members(members.last().copied()),
                "The sender is in the space too, so it gets its own event.",
            ),
        ];
        let space = EventSpace::Other(members.iter().copied().collect());
        let receivers = self.holarchy.find_event_receivers(&space);
        AnswerPrompt::set("in the second space", text, &self.names, receivers)
            .with_known_wrong_answers(mistakes)
            .into()
    }

    fn list_mistakes(&self) -> Vec<KnownWrongAnswer> {
        let mut mistakes = vec![OMITS_OWNER.into_known_wrong_answer(
            self.build_receivers_answer_excluding(&[self.owner]),
            text!(
                "{} is in the default space of its own inner context.",
                self.format_agent(self.owner)
            ),
        )];
        if self.sender != self.owner {
            mistakes.push(OMITS_SENDER.into_known_wrong_answer(
                self.build_receivers_answer_excluding(&[self.sender]),
                text!(
                    "{} is in the space too, so it gets its own event.",
                    self.format_agent(self.sender)
                ),
            ));
        }
        mistakes.push(OMITS_EXTERNAL_MEMBERS.into_known_wrong_answer(
            self.build_receivers_answer_excluding(&self.external_members),
            text!(
                "{} has joined that context, so it is in the default space.",
                self.format_agents(&self.external_members)
            ),
        ));
        let hierarchy = &self.holarchy.parent_agents;
        let descendants =
            (0..AGENT_COUNT).filter(|&agent| hierarchy.is_self_or_descendant(agent, self.owner));
        mistakes.push(INCLUDES_DESCENDANTS.into_known_wrong_answer(
            AnswerValue::from_set_members(descendants.chain(self.receivers.clone())),
            "A member's own sub-agents live in another context, and nobody passes the event on.",
        ));
        mistakes.extend(self.build_wrong_context_mistake());
        mistakes
    }

    /// Sends the event to the sender's inner context if it was emitted in the sender's default
    /// context, and otherwise to the default context. Returns `None` if the sender has no parent.
    fn build_wrong_context_mistake(&self) -> Option<KnownWrongAnswer> {
        let parent = self.holarchy.parent_agents.0[self.sender]?;
        let wrong_owner = if parent == self.owner {
            self.sender
        } else {
            parent
        };
        let feedback = text!(
            "That is what you get if the event goes to the inner context of {}. But it goes to \
             the inner context of {}.",
            self.format_agent(wrong_owner),
            self.format_agent(self.owner)
        );
        let receivers = self
            .holarchy
            .find_event_receivers(&EventSpace::Default(wrong_owner));
        Some(USES_WRONG_CONTEXT.into_known_wrong_answer(AnswerValue::Set(receivers), feedback))
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let owner_name = self.format_agent(self.owner);
        let text = text!("Whose inner context does the event go to?");
        let context_step = SolutionStep::new(text!(
            "The event goes to the inner context of {}.",
            &owner_name
        ))
        .with_highlights([HighlightId::from_key(self.owner)])
        .with_prompt(AnswerPrompt::choice_of_names(
            "agent",
            text,
            &self.names,
            self.owner,
        ));

        let children = self.holarchy.parent_agents.children(Some(self.owner));
        let external_members = text!(
            ", and {}, which has joined",
            self.format_agents(&self.external_members)
        );
        let content = text!(
            "Its default space holds {} itself, those who live directly in it ({}){}.",
            owner_name,
            self.format_agents(&children.collect_vec()),
            external_members.include_if(!self.external_members.is_empty())
        );
        let members_step = SolutionStep::new(content)
            .with_highlights(self.receivers.iter().map(HighlightId::from_key))
            .into_key_step();

        let mut steps = vec![context_step, members_step];
        if let Some(members) = &self.second_space_members {
            let content = text!(
                "The second space holds only those who registered: {}.",
                self.format_agents(members)
            );
            let highlights = members.iter().map(HighlightId::from_key);
            steps.push(SolutionStep::new(content).with_highlights(highlights));
        }
        steps
    }

    fn build_receivers_answer_excluding(&self, excluded: &[usize]) -> AnswerValue {
        let receivers = self.receivers.iter().copied();
        AnswerValue::from_set_members(receivers.filter(|agent| !excluded.contains(agent)))
    }

    fn format_agent(&self, agent: usize) -> Text {
        Text::identifier(self.names[agent])
    }

    fn format_agents(&self, agents: &[usize]) -> Text {
        Text::join_identifiers(agents.iter().map(|&agent| self.names[agent]))
    }
}

fn generate_agent_hierarchy(rng: &mut SeededRng) -> ParentForest {
    let holon_parents = [None, Some(0), Some(0)];
    let other_parents = (HOLON_COUNT..AGENT_COUNT).map(|_| Some(rng.random_index(HOLON_COUNT)));
    ParentForest(holon_parents.into_iter().chain(other_parents).collect())
}

/// Generates [`Holarchy::external_memberships`]: one for `owner`, and one for another holon as a
/// distractor. An agent never joins the context of itself, its parent or one of its descendants.
fn generate_external_context_memberships(
    hierarchy: &ParentForest,
    owner: usize,
    context: &mut GenerationContext,
) -> GenerationResult<Vec<(usize, usize)>> {
    let other_holon = (owner + 1 + context.rng.random_index(HOLON_COUNT - 1)) % HOLON_COUNT;
    let mut memberships = Vec::new();
    for holon in [owner, other_holon] {
        let candidates = (0..AGENT_COUNT).filter(|&agent| {
            hierarchy.0[agent] != Some(holon) && !hierarchy.is_self_or_descendant(holon, agent)
        });
        memberships.push((context.choose_item(candidates, "an agent to join")?, holon));
    }
    memberships.sort();
    Ok(memberships)
}
