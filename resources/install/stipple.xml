<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.las"><comment>LAS point cloud</comment><glob pattern="*.las"/></mime-type>
  <mime-type type="application/vnd.laszip"><comment>LAZ point cloud</comment><glob pattern="*.laz"/></mime-type>
  <mime-type type="application/x-pcd"><comment>PCD point cloud</comment><glob pattern="*.pcd"/></mime-type>
  <mime-type type="application/x-ply"><comment>PLY point cloud or mesh</comment><glob pattern="*.ply"/></mime-type>
  <mime-type type="model/e57"><comment>E57 scan</comment><glob pattern="*.e57"/></mime-type>
  <mime-type type="application/x-ros-bag"><comment>ROS bag</comment><glob pattern="*.bag"/></mime-type>
  <mime-type type="application/x-mcap"><comment>MCAP recording</comment><glob pattern="*.mcap"/></mime-type>
</mime-info>
