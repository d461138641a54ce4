from django.urls import path

from knowledge.wiki.views import entities, facts, graph, merging, reading, types

urlpatterns = [
    path("entities/", reading.index, name="wiki"),
    path("entities/choices/", reading.choices, name="entity-choices"),
    path("entities/new/", entities.create, name="entity-new"),
    path("entities/duplicates/", merging.duplicates, name="duplicates"),
    path("entities/<int:entity_id>/", reading.entity, name="entity"),
    path("entities/<int:entity_id>/card/", reading.card, name="entity-card"),
    path("entities/<int:entity_id>/mentions/", reading.mentions, name="entity-mentions"),
    path("entities/<int:entity_id>/edit/", entities.edit, name="entity-edit"),
    path("entities/<int:entity_id>/delete/", entities.delete, name="entity-delete"),
    path("entities/<int:entity_id>/to-note/", entities.to_note, name="entity-to-note"),
    path("sources/<int:source_id>/to-entity/", entities.from_note, name="note-to-entity"),
    path("entities/<int:entity_id>/merge/", merging.merge, name="entity-merge"),
    path("entities/<int:entity_id>/distinguish/", merging.distinguish, name="entity-distinguish"),
    path("entities/<int:entity_id>/relate/", facts.add_relationship, name="entity-relate"),
    path("entities/<int:entity_id>/add/<slug:kind>/", facts.add, name="fact-add"),
    path("facts/<int:fact_id>/edit/", facts.edit, name="fact-edit"),
    path("facts/<int:fact_id>/delete/", facts.delete, name="fact-delete"),
    path("timeline/", reading.timeline, name="timeline"),
    path("graph/", graph.page, name="graph"),
    path("graph/<int:entity_id>/data/", graph.data, name="graph-data"),
    path("settings/relationship-types/", types.index, name="relationship-types"),
    path("settings/relationship-types/new/", types.edit, name="type-new"),
    path("settings/relationship-types/<int:type_id>/", types.edit, name="type-edit"),
    path("settings/relationship-types/<int:type_id>/delete/", types.delete, name="type-delete"),
]
