from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from ai.embeddings import EmbeddingUnavailable
from campaigns import commands
from campaigns.models import Campaign
from campaigns.wording import counted
from config.doctor.examination import examine
from config.doctor.findings import Finding, Verdict


class Command(commands.Command):
    help = "Check the services, models, index, mirror and jobs. It fails if there is a problem."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--repair", action="store_true", help="mend all that is derived")
        parser.add_argument("--json", action="store_true", help="print only JSON")

    def handle(self, *args: Any, repair: bool, json: bool, **options: Any) -> None:
        findings, repaired = examine(), []
        if repair and any(finding.repair for finding in findings):
            before, findings = findings, self.repair(findings)
            left = {finding.text for finding in findings}
            repaired = [
                finding for finding in before if finding.repair and finding.text not in left
            ]
        rows = [("repaired", f) for f in repaired] + [(f.verdict.value, f) for f in findings]
        problems = [finding for finding in findings if finding.verdict == Verdict.PROBLEM]
        if json:
            listed = [{"subject": f.subject, "verdict": word, "text": f.text} for word, f in rows]
            self.print_json({"healthy": not problems, "findings": listed})
        else:
            for word, finding in rows:
                self.print_text(f"{word:<9}{finding.subject:<9}{finding.text}")
        if problems:
            mendable = 0 if repair else sum(bool(problem.repair) for problem in problems)
            advice = f" `canonkeep doctor --repair` mends {mendable}." if mendable else ""
            raise CommandError(f"Found {counted(len(problems), 'problem')}.{advice}")

    def repair(self, findings: list[Finding]) -> list[Finding]:
        """Returns what a second look finds."""
        for finding in findings:
            try:
                if finding.repair:
                    finding.repair()
            except EmbeddingUnavailable as error:
                self.stderr.write(str(error))
        for campaign in Campaign.objects.order_by("id"):
            commands.wait_for_jobs(campaign)
        return examine()
