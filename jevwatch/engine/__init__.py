"""Judge turns. An engine gives probabilities, and the policy turns them into an action."""
