# factbus run -f examples/plan/plan.yaml
goal: Recommend a message queue for a team of three, with what it will cost
retries: 1
steps:
  - id: candidates
    capability: research
    task: Name the message queues that a team of three can run, with their strengths.
  - id: prices
    capability: price
    task: Look up the monthly price of a small managed queue.
    review: false
  - id: comparison
    capability: analyse
    task: Compare the candidates by effort and cost.
    needs: [candidates, prices]
