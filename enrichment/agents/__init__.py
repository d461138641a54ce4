"""The four sub-agents. Each suggests one kind of thing, and writes nothing."""

from enrichment.agents import descriptions, log_entries, new_entities, relationships
from enrichment.agents.base import SubAgent

SUB_AGENTS: dict[str, SubAgent] = {
    agent.name: agent
    for agent in (relationships.AGENT, descriptions.AGENT, log_entries.AGENT, new_entities.AGENT)
}
