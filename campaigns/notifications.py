from campaigns.models import Campaign, Notification


def notify(campaign: Campaign, text: str, *, url: str = "", problem: bool = False) -> Notification:
    """Tell the campaign's GMs: once as a toast, and from then on in the activity list."""
    return Notification.objects.create(campaign=campaign, text=text, url=url, problem=problem)


def take_unshown(campaign_ids: list[int]) -> list[Notification]:
    """The few newest notifications that no GM has been shown; all are then marked as shown."""
    unshown = Notification.unfiltered.filter(campaign__in=campaign_ids, shown=False)
    newest = list(unshown.order_by("-id")[:3])
    if newest:
        unshown.filter(id__lte=newest[0].pk).update(shown=True)
    return newest[::-1]
