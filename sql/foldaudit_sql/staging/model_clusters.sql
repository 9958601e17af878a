-- One row per model chain, with its cluster.
select model_id, method, target, chain, cluster, is_centre, rmsd_to_centre, cluster_radius
from lake_clusterings
inner join lake_clusters using (clustering_id)
order by target, method, model_id, chain
