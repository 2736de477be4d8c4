# The install rules, and the Debian package that CPack builds from them.
include(GNUInstallDirs)
set(desktop ${CMAKE_CURRENT_LIST_DIR}/desktop)
set(staged ${PROJECT_BINARY_DIR}/desktop)

install(TARGETS downhill)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATAROOTDIR}/doc/downhill)
install(FILES ${pages} ${desktop}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(UNIX AND NOT APPLE)
    configure_file(${desktop}/downhill.1 ${staged}/downhill.1 @ONLY)
    # The raw format has no header, and rejects the default encoding of header fields.
    file(ARCHIVE_CREATE OUTPUT ${staged}/downhill.1.gz PATHS ${staged}/downhill.1 FORMAT raw COMPRESSION GZip
        ENCODING OEM)
    install(FILES ${staged}/downhill.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES ${desktop}/downhill.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES ${desktop}/downhill.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
    install(FILES ${CMAKE_CURRENT_LIST_DIR}/icons/downhill.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME downhill)
set(CPACK_PACKAGE_CONTACT "The Downhill contributors" CACHE STRING "The package's maintainer: Name <address>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "visualizes gradient descent on any function")
set(CPACK_PACKAGE_DESCRIPTION "\
Type a function, drag the start or change the learning rate, and see each
trajectory at once, with the cause of its outcome. Downhill has lessons, fits
models to data, and exports images, animations, tables and Python scripts.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Run-time dependencies, which dpkg-shlibdeps cannot see: Qt's platforms (exports use the offscreen
# one), the reader of its SVG icon, and fonts.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "qt6-qpa-plugins, qt6-wayland, libqt6svg6, fonts-inter, fonts-stix, fonts-dejavu-core, hicolor-icon-theme")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS shared-mime-info)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS python3-numpy)
# Directories are 755 whatever the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
