-- The rows of model_states that success is judged on. An impossible chain has no state, but it is a
-- miss: a method must not gain by failing so badly that its target drops out.
select * from model_states
anti join internal.unjudged_targets using (target)
where state is not null or unscored_cause = 'impossible'
