//! Asks for a belief after one percept or two, by Bayes' rule.

mod bayes_update;
mod calculations;

use self::bayes_update::{BayesUpdate, PerceptEvidence};
use self::calculations::{BeliefCalculations, StatedProbability};
use crate::exercise::prelude::*;
use crate::model::units::rational::Belief;

const SKIPS_PREDICTION: MistakeKind =
    MistakeKind::new("skips-prediction", "not predicting before the next percept");
const RESTARTS_FROM_PRIOR: MistakeKind = MistakeKind::new(
    "restarts-from-prior",
    "going back to the first prior for the second percept",
);

/// The largest denominator that the belief after the second percept should have.
const MAX_DENOMINATOR: u32 = 1000;

#[derive(Clone, Copy)]
struct HiddenStateStory {
    opening: &'static str,
    /// The question asks for the belief in the first of these.
    states: [&'static str; 2],
    percept: &'static str,
    opposite_percept: &'static str,
}

const STORIES: [HiddenStateStory; 4] = [
    HiddenStateStory {
        opening: "A guard indoors cannot see the weather",
        states: ["rain", "dry"],
        percept: "umbrella",
        opposite_percept: "no umbrella",
    },
    HiddenStateStory {
        opening: "A robot cannot tell how a door stands",
        states: ["open", "shut"],
        percept: "draught",
        opposite_percept: "no draught",
    },
    HiddenStateStory {
        opening: "A monitor cannot see into a pump",
        states: ["clogged", "clear"],
        percept: "rattle",
        opposite_percept: "no rattle",
    },
    HiddenStateStory {
        opening: "A router cannot see a far link",
        states: ["busy", "free"],
        percept: "delay",
        opposite_percept: "no delay",
    },
];

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BeliefUpdateConfig {
    /// There is a second percept.
    twice: bool,
    /// The state can change before that second percept.
    changes: bool,
}

impl QuestionKind for BeliefUpdateConfig {
    const INFO: QuestionKindMetadata = QuestionKindMetadata {
        kind_id: "belief-update",
        topic_id: "rational",
        title: "Updating a belief",
        is_core: true,
    };

    fn generate(&self, context: &mut GenerationContext) -> GenerationResult {
        Ok(Problem::generate(self, context)?.build_question())
    }
}

struct Problem {
    story: HiddenStateStory,
    /// The probability of `story.percept` in each state.
    likelihoods: [Number; 2],
    /// The probability that the state stays the same between percepts, if it can change.
    stay_probability: Option<Number>,
    first_update: BayesUpdate,
    second_update: Option<BayesUpdate>,
}

impl Problem {
    fn generate(
        config: &BeliefUpdateConfig,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let story = context.rng.choose_from_array(STORIES);
        let prior = Belief::from_first_of_two_probabilities(&context.rng.random_tenths(1, 9));
        let likelihoods = [
            context.rng.random_tenths(6, 9),
            context.rng.random_tenths(1, 4),
        ];
        let stay_probability = context.rng.random_tenths(6, 9);
        let stay_probability = config.changes.then_some(stay_probability);

        let evidence = PerceptEvidence {
            percept: story.percept,
            opposite_percept: story.opposite_percept,
            likelihoods: likelihoods.clone(),
        };
        let [first_evidence, second_evidence] = std::array::from_fn(|_| {
            let is_opposite = config.twice && context.rng.random_bool_with_probability(1, 3);
            if is_opposite {
                evidence.to_opposite_percept()
            } else {
                evidence.clone()
            }
        });
        let first_update = BayesUpdate::new(story.states[0], prior, first_evidence)?;
        let second_update = if config.twice {
            let predicted = predict_belief(&first_update.posterior, stay_probability.as_ref());
            let update = BayesUpdate::new(story.states[0], predicted, second_evidence)?;
            context.retry_unless(*update.posterior.denom() <= MAX_DENOMINATOR.into())?;
            Some(update)
        } else {
            None
        };
        Ok(Self {
            story,
            likelihoods,
            stay_probability,
            first_update,
            second_update,
        })
    }

    fn build_question(&self) -> Question {
        let calculations = self.build_calculations();
        Question::from_parts(self.build_statement(), self.build_parts(&calculations))
            .with_steps(self.build_solution_steps(&calculations))
            .with_hint(
                "Each state could have given this percept. Find how much of its chance \
                comes from each.",
            )
            .with_hint(
                "Multiply each state's belief by the chance of the percept in it. Then \
                scale the two to add up to 1.",
            )
    }

    fn build_statement(&self) -> Document {
        let [state, other_state] = self.story.states.map(Text::identifier);
        let setting = Document::from(text!(
            "{opening}. Its belief in {state} is {prior}; otherwise the state is {other_state}. \
             The percept is {percept} with chance {likelihood} if the state is {state}, and \
             {other_likelihood} if the state is {other_state}.",
            opening = self.story.opening,
            state = state,
            prior = StatedProbability::Prior.format_value(self.first_update.prior_probability()),
            other_state = other_state,
            percept = Text::identifier(self.story.percept),
            likelihood = StatedProbability::Likelihood(0).format_value(&self.likelihoods[0]),
            other_likelihood = StatedProbability::Likelihood(1).format_value(&self.likelihoods[1])
        ));
        let first_percept = self.first_update.evidence.format_percept();
        if self.second_update.is_none() {
            return setting.with_paragraph(text!("It perceives {}.", first_percept));
        }
        let dynamics = match &self.stay_probability {
            Some(probability) => text!(
                "Between one percept and the next, the state stays as it is with chance {}, or \
                 else flips.",
                StatedProbability::Stay.format_value(probability)
            ),
            None => text!("The state does not change between percepts."),
        };
        setting
            .with_paragraph(dynamics + " Given the state, percepts are independent.")
            .with_paragraph(text!("First it perceives {}.", first_percept))
    }

    fn build_parts(&self, calculations: &BeliefCalculations) -> Vec<Part> {
        let first_prompt = self.build_first_posterior_prompt(&calculations.first_update.posterior);
        let mut parts = vec![Part::from(first_prompt)];
        if let Some(update) = &self.second_update
            && let Some(working) = &calculations.second_update
        {
            parts.push(self.build_second_posterior_part(update, &working.posterior));
        }
        parts
    }

    fn build_first_posterior_prompt(&self, calculation: &Calculation) -> AnswerPrompt {
        let update = &self.first_update;
        let text = text!(
            "What is its belief in {} after that percept?",
            &update.state
        );
        AnswerPrompt::probability("belief", text, &update.posterior)
            .with_calculation(calculation.clone())
            .with_known_wrong_answers(update.list_mistakes())
    }

    fn build_second_posterior_part(&self, update: &BayesUpdate, calculation: &Calculation) -> Part {
        let text = text!(
            "Next it perceives {}. What is its belief in {} now?",
            update.evidence.format_percept(),
            &update.state
        );
        let prompt = AnswerPrompt::probability("next belief", text, &update.posterior)
            .with_calculation(calculation.clone())
            .with_known_wrong_answers(update.list_mistakes())
            .with_known_wrong_answers(self.list_wrong_prior_mistakes(&update.evidence));
        let evidence = update.evidence.clone();
        let stay_probability = self.stay_probability.clone();
        Part::from(prompt).with_follow_through(move |earlier_values| {
            let belief = earlier_values.first()?.as_number()?;
            let predicted = predict_belief(belief, stay_probability.as_ref());
            let posterior = evidence.compute_posterior(&predicted)?;
            let is_trivial = *belief <= integer(0) || *belief >= integer(1);
            Some(FollowThroughAnswer::new(posterior).with_trivial(is_trivial))
        })
    }

    /// Lists the mistakes that apply `second_evidence` to a belief other than the predicted one.
    fn list_wrong_prior_mistakes(
        &self,
        second_evidence: &PerceptEvidence,
    ) -> [Option<KnownWrongAnswer>; 2] {
        let first = &self.first_update;
        let restarts = second_evidence
            .compute_posterior(&first.prior)
            .map(|posterior| {
                let feedback = text!(
                    "starts again from {}. The first percept has changed that.",
                    first.prior_probability()
                );
                RESTARTS_FROM_PRIOR.into_numeric_wrong_answer(posterior, feedback)
            });
        let unpredicted = Belief::from_first_of_two_probabilities(&first.posterior);
        let skips_prediction = second_evidence
            .compute_posterior(&unpredicted)
            .map(|posterior| {
                SKIPS_PREDICTION
                    .into_numeric_wrong_answer(
                        posterior,
                        "uses the last belief as it stands. The state may \
                    have flipped, so predict first.",
                    )
                    .require_distinct_if(self.stay_probability.is_some())
            });
        [restarts, skips_prediction]
    }

    fn build_solution_steps(&self, calculations: &BeliefCalculations) -> Vec<SolutionStep> {
        let first_working = &calculations.first_update;
        let [percept_step, posterior_step] = self.first_update.build_solution_steps(first_working);
        let (Some(second_update), Some(second_working)) =
            (&self.second_update, &calculations.second_update)
        else {
            return vec![percept_step, posterior_step];
        };
        let mut steps = vec![
            percept_step,
            posterior_step.with_prompt(self.build_first_posterior_prompt(&first_working.posterior)),
        ];
        if let Some(prediction) = &calculations.prediction {
            steps.push(build_prediction_step(second_update, prediction));
        }
        steps.extend(second_update.build_solution_steps(second_working));
        steps
    }
}

/// Builds the step whose `calculation` gives the prior of `second_update`.
fn build_prediction_step(second_update: &BayesUpdate, calculation: &Calculation) -> SolutionStep {
    let state = &second_update.state;
    let content = text!(
        "Predict: before the next percept, the belief in {} is {}.",
        state,
        calculation.format_equation()
    );
    let text = text!(
        "What is the belief in {} just before the second percept?",
        state
    );
    let prompt = AnswerPrompt::probability("belief", text, second_update.prior_probability())
        .with_calculation(calculation.clone());
    SolutionStep::new(content).with_prompt(prompt)
}

/// Returns the belief one step after the first state has `probability`. If `stay_probability` is
/// `None`, the state cannot change.
fn predict_belief(probability: &Number, stay_probability: Option<&Number>) -> Belief {
    let belief = Belief::from_first_of_two_probabilities(probability);
    let Some(stay_probability) = stay_probability else {
        return belief;
    };
    belief.predict_next(&[
        Belief::from_first_of_two_probabilities(stay_probability),
        Belief::from_first_of_two_probabilities(&(integer(1) - stay_probability)),
    ])
}
