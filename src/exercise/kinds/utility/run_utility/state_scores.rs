//! Asks for the utility of a run, from the scores of its states and the costs of its actions.

use crate::exercise::kinds::utility::checked_utility::compute_utility;
use crate::exercise::prelude::*;

pub(super) struct Problem<'s> {
    formatter: ScenarioFormatter<'s>,
    finished: FinishedRun,
}

impl<'s> Problem<'s> {
    pub(super) fn generate(
        scenario: &'s Scenario,
        context: &mut GenerationContext,
    ) -> GenerationResult<Self> {
        let all_runs = context.enumerate_runs(scenario, &AllActionsPolicy)?;
        let min_action_count = usize::from(context.config.world_config.steps);
        let finished = context.choose_run(&all_runs, |finished| {
            finished.run.transitions.len() >= min_action_count
        })?;
        // The formatter computes the value itself, and needs it to be defined.
        compute_utility(&scenario.world, finished)?;
        Ok(Self {
            formatter: ScenarioFormatter::new(scenario),
            finished: finished.clone(),
        })
    }

    pub(super) fn build_question(&self) -> Question {
        Question::new(self.build_statement(), self.build_part())
            .with_steps(self.build_solution_steps())
            .with_hint(
                "Write down the score of each state in the run, starting with the first. Then \
                 apply the rule.",
            )
            .with_run(self.finished.run.elements())
    }

    fn build_statement(&self) -> Document {
        self.formatter
            .describe_utility_function()
            .with_prefix(self.formatter.format_story_prefix())
    }

    fn build_part(&self) -> Part {
        let mut prompt = self.formatter.build_run_utility_prompt(&self.finished);
        if let Some(main_mistake) = prompt.known_wrong_answers.first_mut() {
            main_mistake.must_be_distinct = true;
        }
        let key = FollowThroughKey::Utility(self.finished.run.clone());
        prompt.with_follow_through_key(key).into()
    }

    fn build_solution_steps(&self) -> Vec<SolutionStep> {
        let formatter = self.formatter;
        let run = &self.finished.run;
        let mut steps = vec![self.build_scores_step()];
        if !formatter.world.action_costs.is_empty() {
            steps.push(self.build_costs_step());
        }
        let conclusion = text!(
            "So u({}) = {}.",
            formatter.format_run(run),
            formatter.format_utility_calculation(&self.finished)
        );
        let calculation =
            formatter.build_utility_calculation(&self.finished, WorldPresentation::Table);
        let step = SolutionStep::new(conclusion).with_highlights(formatter.score_highlights(run));
        steps.push(step.with_calculation(&calculation));
        steps
    }

    fn build_scores_step(&self) -> SolutionStep {
        let formatter = self.formatter;
        let FinishedRun { run, visits, .. } = &self.finished;
        let scores = std::iter::zip(run.states(), visits)
            .skip(formatter.world.count_leading_unscored_states(run))
            .map(|(state, visit)| {
                // Only a sum allows a state that counts to have no score, and there it adds 0.
                let score = visit.score.clone().unwrap_or(integer(0));
                Text::format_equation(formatter.format_name(state), score)
            });
        let text = text!("How many states does the run have, the first included?");
        SolutionStep::new(text!(
            "The scores that count are: {}.",
            Text::join(scores, ", ")
        ))
        .with_highlights(formatter.score_highlights(run))
        .with_prompt(
            AnswerPrompt::count("states", text, visits.len())
                .with_calculation(formatter.build_state_count(run)),
        )
    }

    fn build_costs_step(&self) -> SolutionStep {
        let total_cost: Number = self.finished.action_costs().sum();
        let text = text!("What do its actions cost in all?");
        let calculation = Calculation::sum(self.formatter.list_action_costs(&self.finished))
            .with_label("the total cost of the actions");
        SolutionStep::new(text!(
            "Its actions cost {} in all.",
            calculation.format_equation()
        ))
        .with_highlights(calculation.collect_highlights())
        .with_prompt(AnswerPrompt::number("costs", text, &total_cost).with_calculation(calculation))
    }
}
